package orders

import (
	"fmt"
	"slices"

	"onceward/internal/fault"
)

// A Return records goods that came back, a refund that lowers the sales, or both.
type Return struct {
	Number int     `json:"number"`
	Lines  []Line  `json:"lines,omitempty"`
	Refund *Amount `json:"refund,omitzero"`
	// For and TaxRate say where the part of the refund goes that is not for the lines.
	For     Purpose `json:"for,omitzero" erasure:"kept"`
	TaxRate Rate    `json:"taxRate,omitzero"`
	// ByRate is what the refund takes off the sales. It is nil without a refund, and in an undivided one.
	ByRate    []Sale `json:"byRate,omitzero"`
	Reason    string `json:"reason,omitzero" erasure:"personal"`
	Reference string `json:"reference,omitzero" erasure:"kept"`
	At        Time   `json:"at"`
}

// RecordReturn records a return.
type RecordReturn struct {
	Report
	Lines   []Line
	Refund  *Amount
	For     Purpose
	TaxRate Rate
	Reason  string
}

func (c RecordReturn) compareWith(o *Order, found func(same, reversed bool)) {
	for i, returned := range o.EveryReturn() {
		if returned.Reference == c.Reference {
			found(sameLines(returned.Lines, c.Lines) && sameAmount(returned.Refund, c.Refund), i >= len(o.Returns))
		}
	}
}

func (c RecordReturn) apply(o Order, s Occasion) (Change, error) {
	if confirmed, err := s.everConfirmed(&o); err != nil {
		return nil, err
	} else if !confirmed {
		return nil, &ChangedError{WrongStatus, fmt.Sprintf("The order's status is %s and it has never been confirmed, so nothing can be returned.", o.Status)}
	}
	var p pricer
	if len(o.Returns) >= maxMovements {
		p.Add("", "The order has %d returns, which is the limit. Reversing one that is wrong makes room.", maxMovements)
	}
	o.checkLines(&p.Faults, c.Lines, subtract(o.Shipped(), o.Returned()), "return")
	refund := p.inCurrency(&o.Contents, "/refund", c.Refund)
	if left := o.Total.Minus(o.countedRefunds()); orZero(refund).exceeds(left) {
		p.Add("/refund", "Only %s of the order's total of %s is left to refund.", left, o.Total)
	}
	if rates := o.rates(); !c.TaxRate.IsZero() && !slices.Contains(rates, c.TaxRate) {
		p.Add("/taxRate", "Nothing in the order has the rate %s%%. Send one of its rates, which are %v, or leave taxRate out.", c.TaxRate, rates[:min(len(rates), 10)])
	}
	if err := p.Err(); err != nil {
		return nil, err
	}

	added := Return{Number: len(o.EveryReturn()) + 1, Lines: c.Lines, Refund: refund, For: c.For, TaxRate: c.TaxRate, Reason: c.Reason, Reference: c.Reference, At: s.at()}
	if refund != nil {
		var err error
		if added.ByRate, err = o.divide(&added); err != nil {
			return nil, err
		}
	}
	o.Returns = append(slices.Clip(o.Returns), added)
	if o.partCount() > MaxLines {
		return nil, fault.New("/refund", "An order's refunds, reversed ones included, hold at most %d parts in their byRate. Send the lines or the taxRate that this one is for.", MaxLines)
	}
	return s.advance(o, o.Status, OrderReturned), nil
}

// rates lists the tax rates of the items and the shipping, each once.
func (o *Order) rates() []Rate {
	rates := []Rate{o.ShippingTaxRate}
	for i := range o.Items {
		rates = append(rates, o.Items[i].TaxRate)
	}
	rates = slices.DeleteFunc(rates, Rate.IsZero)
	slices.SortFunc(rates, Rate.Compare)
	return slices.Compact(rates)
}

// checkReturnsWereShipped refuses a correction that leaves more units returned than are in shipments.
func (o *Order) checkReturnsWereShipped() error {
	shipped, returned := o.inShipments(), o.Returned()
	for _, r := range slices.Backward(o.Returns) {
		for _, line := range r.Lines {
			if i := line.Number - 1; returned[i] > shipped[i] {
				return fault.New("", "Line %d would have %d returned, but only %d shipped. Reverse return %d first.", line.Number, returned[i], shipped[i], r.Number)
			}
		}
	}
	return nil
}

// EveryReturn returns the returns, followed by those that were reversed.
func (o *Order) EveryReturn() []Return {
	return withReversed(o.Returns, o.Reversals, func(r Reversal) *Return { return r.Return })
}

// Returned counts the units of each item that have come back.
func (o *Order) Returned() []int64 {
	units := make([]int64, len(o.Items))
	for _, returned := range o.Returns {
		addLines(units, returned.Lines)
	}
	return units
}

// Refunded is the sum of the returns' refunds.
func (o *Order) Refunded() Amount {
	sum := Amount{digits: o.Digits()}
	for _, returned := range o.Returns {
		sum = sum.Plus(orZero(returned.Refund))
	}
	return sum
}

// countedRefunds is how much of the total the returns have used up. A refund counts by
// what it took, unless the order is cancelled, where there may have been less to take.
func (o *Order) countedRefunds() Amount {
	sum := Amount{digits: o.Digits()}
	for _, returned := range o.Returns {
		if o.Status == Cancelled || returned.isUndivided() {
			sum = sum.Plus(orZero(returned.Refund))
			continue
		}
		for _, part := range returned.ByRate {
			sum = sum.Plus(part.Gross)
		}
	}
	return sum
}

// partCount counts the parts in the byRate of all the order's returns. It is large only if the order has thousands of rates.
func (o *Order) partCount() (count int) {
	for _, returned := range o.EveryReturn() {
		count += len(returned.ByRate)
	}
	return count
}
