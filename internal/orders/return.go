package orders

import (
	"fmt"
	"slices"

	"onceward/internal/jsondoc"
)

// A Return records goods that came back, money that was given back, or both.
type Return struct {
	Number int     `json:"number"`
	Lines  []Line  `json:"lines,omitempty"`
	Refund *Amount `json:"refund,omitzero"`
	Reason string  `json:"reason,omitzero"`
	At     Time    `json:"at"`
}

const maxReturns = 100

// ReadReturn reads the step that records a return.
func ReadReturn(members jsondoc.Members) (Step, error) {
	var r reader
	var returned Return
	for name, v := range members {
		switch name {
		case "lines":
			returned.Lines = r.lines(v)
		case "refund":
			returned.Refund = r.optionalAmount(v)
		case "reason":
			returned.Reason = r.text(v, maxLongText)
		default:
			r.unknown(name, v, []string{"lines", "refund", "reason"})
		}
	}
	if returned.Refund != nil && returned.Refund.equals(Amount{}) {
		r.faultAt("/refund", "Must be above zero. If no money is given back, leave it out.")
	}
	if r.err() == nil && returned.Lines == nil && returned.Refund == nil {
		r.faultAt("", "A return needs lines, such as "+linesExample+", a refund, or both.")
	}
	return func(o Order, now Time, happened History) (Change, error) {
		if err := o.allowReturn(happened); err != nil {
			return nil, err
		}
		return addReturn(o, returned, now)
	}, r.err()
}

func (o *Order) allowReturn(happened History) (err error) {
	wasConfirmed := o.Status != Draft
	// A cancelled order does not show whether it was confirmed first.
	if o.Status == Cancelled {
		wasConfirmed, err = happened(OrderConfirmed)
	}
	if err == nil && !wasConfirmed {
		err = &ChangedError{WrongStatus, fmt.Sprintf("The order's status is %s and it has never been confirmed, so nothing can be returned.", o.Status)}
	}
	return err
}

func addReturn(o Order, returned Return, now Time) (Change, error) {
	var r reader
	if len(o.Returns) >= maxReturns {
		r.faultAt("", fmt.Sprintf("The order has %d returns, which is the limit.", maxReturns))
	}
	r.take(&o, returned.Lines, subtract(o.shipped(), o.returned()), "return")
	returned.Refund = r.inCurrency("/refund", returned.Refund, o.Currency, o.Total.digits)
	if left := o.Total.minus(o.refunded()); orZero(returned.Refund).exceeds(left) {
		r.faultAt("/refund", fmt.Sprintf("Only %s of the order's total of %s is left to refund.", left, o.Total))
	}
	if err := r.err(); err != nil {
		return nil, err
	}

	returned.Number, returned.At = len(o.Returns)+1, o.nextTime(now)
	o.Returns = append(slices.Clip(o.Returns), returned)
	return o.advance(o.Status, OrderReturned, now), nil
}

// returned counts the units of each item that have come back.
func (o *Order) returned() []int64 {
	units := make([]int64, len(o.Items))
	for _, returned := range o.Returns {
		addLines(units, returned.Lines)
	}
	return units
}

func (o *Order) refunded() Amount {
	sum := Amount{digits: o.Total.digits}
	for _, returned := range o.Returns {
		sum = sum.plus(orZero(returned.Refund))
	}
	return sum
}
