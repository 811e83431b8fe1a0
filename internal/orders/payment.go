package orders

import "slices"

// A Payment is money that moved. Its amount is negative if it went back to the customer.
type Payment struct {
	Number    int    `json:"number"`
	Amount    Amount `json:"amount"`
	Method    string `json:"method,omitzero" erasure:"kept"`
	Reference string `json:"reference,omitzero" erasure:"kept"`
	At        Time   `json:"at"`
}

func (p Payment) equals(other Payment) bool {
	p.Amount = p.Amount.In(other.Amount.digits)
	return p == other
}

// Pay records a payment or, with a negative amount, a repayment. The money has
// moved, so neither the order's status nor its total can refuse it.
type Pay struct {
	Report
	Amount Amount
	Method string
}

// compareWith keeps payments and repayments apart, since a provider may use one name for both.
func (c Pay) compareWith(o *Order, found func(same, reversed bool)) {
	for i, payment := range o.EveryPayment() {
		if payment.Reference == c.Reference && payment.Amount.Sign() == c.Amount.Sign() {
			found(payment.Amount.equals(c.Amount), i >= len(o.Payments))
		}
	}
}

func (c Pay) apply(o Order, s Occasion) (Change, error) {
	var p pricer
	if len(o.Payments) >= maxMovements {
		p.Add("", "The order has %d payments, which is the limit. Reversing one that is wrong makes room.", maxMovements)
	}
	amount := p.inCurrency(&o.Contents, "/amount", &c.Amount)
	if err := p.Err(); err != nil {
		return nil, err
	}

	o.Payments = append(slices.Clip(o.Payments), Payment{len(o.EveryPayment()) + 1, *amount, c.Method, c.Reference, s.at()})
	if amount.negative() {
		return s.advance(o, o.Status, OrderRepaid), nil
	}
	return s.advance(o, o.Status, OrderPaid), nil
}

// EveryPayment returns the payments, followed by those that were reversed.
func (o *Order) EveryPayment() []Payment {
	return withReversed(o.Payments, o.Reversals, func(r Reversal) *Payment { return r.Payment })
}
