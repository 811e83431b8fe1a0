package ledger

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"onceward/internal/orders"
)

// A Total is the sum of one group's entries in one period. Its amounts are text,
// because a sum can be of any size.
type Total struct {
	Period string `json:"period,omitzero"`
	Group
	Net   string `json:"net"`
	Tax   string `json:"tax"`
	Gross string `json:"gross"`
	Paid  string `json:"paid"`
}

// Totals adds entries up. It is a map, so its zero value cannot be used.
type Totals map[periodGroup]*sums

type periodGroup struct {
	period string
	Group
}

// sums are in millionths.
type sums struct {
	gross, tax, paid big.Int
	digits           int
}

// Add counts an entry in a period, which may be empty.
func (t Totals) Add(period string, e *Entry) {
	key := periodGroup{period, e.Group}
	s := t[key]
	if s == nil {
		s = new(sums)
		t[key] = s
	}
	s.gross.Add(&s.gross, e.Gross.Micros())
	s.tax.Add(&s.tax, e.Tax.Micros())
	s.paid.Add(&s.paid, e.Paid.Micros())
	s.digits = max(s.digits, e.Gross.Digits())
}

// Sorted returns the totals by period, currency, country and rate.
func (t Totals) Sorted() []Total {
	unit := orders.NewAmount(1, 0).Micros()
	totals := make([]Total, 0, len(t))
	for key, s := range t {
		text := func(micros *big.Int) string { return new(big.Rat).SetFrac(micros, unit).FloatString(s.digits) }
		totals = append(totals, Total{key.period, key.Group, text(new(big.Int).Sub(&s.gross, &s.tax)), text(&s.tax), text(&s.gross), text(&s.paid)})
	}
	slices.SortFunc(totals, func(a, b Total) int { return cmp.Or(strings.Compare(a.Period, b.Period), a.compare(b.Group)) })
	return totals
}
