package orders

import "github.com/go-json-experiment/json"

// updateBalance gives paid and balance to every order but a draft that has had no payment.
func (o *Order) updateBalance() {
	if o.Status == Draft && len(o.EveryPayment()) == 0 {
		o.Paid, o.Balance = nil, nil
		return
	}
	paid := Amount{digits: o.Digits()}
	for _, payment := range o.Payments {
		paid = paid.Plus(payment.Amount)
	}
	o.Paid, o.Balance = &paid, new(o.due().Minus(paid))
}

// due is what the order comes to: a draft's total, or any other order's sales.
func (o *Order) due() Amount {
	if o.Status == Draft || o.Status != Cancelled && len(o.Returns) == 0 {
		return o.Total // Without refunds or a cancellation the sales are the total, so the work by rate is skipped.
	}
	return o.salesGross()
}

// FillBalance gives an order the paid and balance that it lacks, if it was stored before format 4.
func (o *Order) FillBalance() {
	if o.Balance == nil {
		o.updateBalance()
	}
}

// WithBalance is [Order.FillBalance] for a document. It decodes the whole of it only if that is needed.
func WithBalance(document []byte) ([]byte, error) {
	var has struct {
		Status  Status `json:"status"`
		Balance string `json:"balance"`
	}
	if err := json.Unmarshal(document, &has); err != nil || has.Status == Draft || has.Balance != "" {
		return document, err
	}
	order, err := Decode(document)
	if err != nil {
		return nil, err
	}
	order.FillBalance()
	return order.Encode()
}
