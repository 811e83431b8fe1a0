// Package ledger turns an order's revisions into entries, and adds entries up.
// Everything here is a pure function, used alike by live steps and by upgrades.
package ledger

import (
	"cmp"
	"slices"
	"strings"

	"onceward/internal/orders"
)

// An Entry is the difference that one event made to an order's sales, for one
// country and one rate, or to what was paid.
type Entry struct {
	At         orders.Time      `json:"at"`
	RecordedAt orders.Time      `json:"recordedAt"`
	Type       orders.EventType `json:"type"`
	OrderID    string           `json:"orderId"`
	Revision   int64            `json:"revision"`
	Group
	Net       orders.Amount `json:"net"`
	Tax       orders.Amount `json:"tax"`
	Gross     orders.Amount `json:"gross"`
	Paid      orders.Amount `json:"paid"`
	Reference string        `json:"reference,omitzero"`
	Method    string        `json:"method,omitzero"` // Of the payment.
}

// A Group is what entries are added up by.
type Group struct {
	Currency string      `json:"currency"`
	Country  string      `json:"country,omitzero"`
	TaxRate  orders.Rate `json:"taxRate,omitzero"`
}

func (g Group) compare(other Group) int {
	return cmp.Or(strings.Compare(g.Currency, other.Currency), strings.Compare(g.Country, other.Country), g.TaxRate.Compare(other.TaxRate))
}

// A Standing is what the ledger holds for an order after some revision. The
// zero Standing is that before its first.
type Standing struct {
	sales   []orders.Sale
	country string
	paid    orders.Amount
}

// StandingOf takes nil for an order that does not exist yet.
func StandingOf(o *orders.Order) Standing {
	if o == nil {
		return Standing{}
	}
	s := Standing{sales: o.Sales(), country: o.SalesCountry()}
	if o.Paid != nil {
		s.paid = *o.Paid
	}
	return s
}

// Advance moves s to the order's next revision, and returns the entries that
// make up the difference. byCreate says that a create itself made the revision.
func (s *Standing) Advance(o *orders.Order, event orders.Event, byCreate bool) []Entry {
	before, after := *s, StandingOf(o)
	*s = after
	zero := orders.Amount{}.In(o.Digits())
	blank := Entry{
		At: dateOf(o, event, byCreate), RecordedAt: event.At, Type: event.Type, OrderID: event.OrderID, Revision: event.Revision,
		Group: Group{Currency: o.Currency}, Net: zero, Tax: zero, Gross: zero, Paid: zero,
	}
	blank.Reference, blank.Method = describeMovement(o, event.Type)

	var entries []Entry
	places := make(map[Group]int, len(after.sales))
	add := func(country string, rate orders.Rate, gross, tax orders.Amount) {
		group := Group{o.Currency, country, rate}
		i, found := places[group]
		if !found {
			i, entries = len(entries), append(entries, blank)
			places[group] = i
		}
		e := &entries[i]
		e.Group, e.Gross, e.Tax = group, e.Gross.Plus(gross), e.Tax.Plus(tax)
		e.Net = e.Gross.Minus(e.Tax)
	}
	for _, sale := range before.sales {
		add(before.country, sale.Rate, sale.Gross.Negated(), sale.Tax.Negated())
	}
	for _, sale := range after.sales {
		add(after.country, sale.Rate, sale.Gross, sale.Tax)
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Gross.Sign() == 0 && e.Tax.Sign() == 0 })
	slices.SortFunc(entries, func(a, b Entry) int { return a.compare(b.Group) })

	blank.Paid = zero.Plus(after.paid).Minus(before.paid)
	if blank.Paid.Sign() != 0 {
		entries = append(entries, blank)
	}
	return entries
}

func dateOf(o *orders.Order, event orders.Event, byCreate bool) orders.Time {
	switch {
	case event.OccurredAt != nil:
		return *event.OccurredAt
	case byCreate && o.PlacedAt != nil && *o.PlacedAt <= event.At+orders.Day:
		return *o.PlacedAt
	default:
		return event.At
	}
}

// describeMovement describes the return or the payment which an event appended or reversed.
func describeMovement(o *orders.Order, what orders.EventType) (reference, method string) {
	switch what {
	case orders.OrderReturned:
		return o.Returns[len(o.Returns)-1].Reference, ""
	case orders.ReturnReversed:
		return o.Reversals[len(o.Reversals)-1].Return.Reference, ""
	case orders.OrderPaid, orders.OrderRepaid:
		payment := o.Payments[len(o.Payments)-1]
		return payment.Reference, payment.Method
	case orders.PaymentReversed:
		payment := o.Reversals[len(o.Reversals)-1].Payment
		return payment.Reference, payment.Method
	default:
		return "", ""
	}
}
