package orders

import (
	"slices"

	"onceward/internal/fault"
)

// A Reversal holds one movement that was a mistake.
type Reversal struct {
	Shipment *Shipment `json:"shipment,omitzero"`
	Return   *Return   `json:"return,omitzero"`
	Payment  *Payment  `json:"payment,omitzero"`
	Reason   string    `json:"reason,omitzero" erasure:"personal"`
	At       Time      `json:"at"`
}

// A Mistake names the movement that a command reverses.
type Mistake struct {
	Number int
	Reason string
}

// A reversal is a command that undoes a movement.
type reversal interface {
	// reversesOneAt reports whether the movement is there, and has this time.
	reversesOneAt(o *Order, at Time) bool
}

// ReverseShipment undoes a shipment.
type ReverseShipment Mistake

func (c ReverseShipment) reversesOneAt(o *Order, at Time) bool {
	return slices.ContainsFunc(o.Shipments, func(m Shipment) bool { return m.Number == c.Number && m.At == at })
}

func (c ReverseShipment) apply(o Order, s Occasion) (Change, error) {
	i := slices.IndexFunc(o.Shipments, func(m Shipment) bool { return m.Number == c.Number })
	if err := o.checkReversible(i); err != nil {
		return nil, err
	}
	if err := s.recordFulfilment(&o); err != nil {
		return nil, err
	}
	o.addReversal(Reversal{Shipment: takeOut(&o.Shipments, i), Reason: c.Reason, At: s.at()})
	if err := o.checkReturnsWereShipped(); err != nil {
		return nil, err
	}
	return s.advanceAndFollow(o, ShipmentReversed), nil
}

// ReverseReturn undoes a return.
type ReverseReturn Mistake

func (c ReverseReturn) reversesOneAt(o *Order, at Time) bool {
	return slices.ContainsFunc(o.Returns, func(m Return) bool { return m.Number == c.Number && m.At == at })
}

func (c ReverseReturn) apply(o Order, s Occasion) (Change, error) {
	i := slices.IndexFunc(o.Returns, func(m Return) bool { return m.Number == c.Number })
	if err := o.checkReversible(i); err != nil {
		return nil, err
	}
	o.addReversal(Reversal{Return: takeOut(&o.Returns, i), Reason: c.Reason, At: s.at()})
	return s.advance(o, o.Status, ReturnReversed), nil
}

// ReversePayment undoes a payment or a repayment.
type ReversePayment Mistake

func (c ReversePayment) reversesOneAt(o *Order, at Time) bool {
	return slices.ContainsFunc(o.Payments, func(m Payment) bool { return m.Number == c.Number && m.At == at })
}

func (c ReversePayment) apply(o Order, s Occasion) (Change, error) {
	i := slices.IndexFunc(o.Payments, func(m Payment) bool { return m.Number == c.Number })
	if err := o.checkReversible(i); err != nil {
		return nil, err
	}
	o.addReversal(Reversal{Payment: takeOut(&o.Payments, i), Reason: c.Reason, At: s.at()})
	return s.advance(o, o.Status, PaymentReversed), nil
}

// checkReversible takes the movement's index in its list, or -1.
func (o *Order) checkReversible(index int) error {
	switch {
	case index < 0:
		return ErrNoMovement
	case len(o.Reversals) >= MaxReversals:
		return fault.New("", "The order has %d reversals, which is the limit. Mend its amounts with a payment, a repayment or an adjustment.", MaxReversals)
	default:
		return nil
	}
}

func (o *Order) addReversal(r Reversal) { o.Reversals = append(slices.Clip(o.Reversals), r) }

// takeOut replaces a list with a copy that lacks one movement, and returns that movement.
func takeOut[M Shipment | Return | Payment](list *[]M, index int) *M {
	movement := (*list)[index]
	*list = slices.Concat((*list)[:index], (*list)[index+1:])
	return &movement
}
