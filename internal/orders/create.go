package orders

import "onceward/internal/fault"

// A NewOrder is the command that creates an order.
type NewOrder struct {
	ID        string // Empty for the server to choose one.
	Confirmed bool
	Contents  Contents
	Stated    StatedTotals
}

// Create makes a draft, and confirms it in the same change if n asks for that.
func (n NewOrder) Create(now Time) (Change, error) {
	var p pricer
	p.priceNew(&n)
	if err := p.Err(); err != nil {
		return nil, err
	}
	order := Order{ID: n.ID, Contents: n.Contents, CreatedAt: now}
	if order.ID == "" {
		order.ID = newID().String()
	}

	s := Occasion{Now: now}
	change := s.advance(order, Draft, OrderCreated)
	if n.Confirmed {
		confirmed, err := Confirm{}.apply(*change.Order(), s)
		if err != nil {
			return nil, err
		}
		change = append(change, confirmed...)
	}
	for i := range change {
		change[i].OfCreate = true
	}
	return change, nil
}

// AddFaults adds what else is wrong with a new order that could be read only in
// part. It compares no sums, since the missing parts would make them wrong too.
func (n NewOrder) AddFaults(found fault.Faults) fault.Faults {
	p := pricer{Faults: found, sumUnknown: true}
	if IsCurrency(n.Contents.Currency) {
		p.priceNew(&n)
	}
	return p.Faults
}

func (p *pricer) priceNew(n *NewOrder) {
	c := &n.Contents
	digits, retired, _ := lookUpCurrency(c.Currency)
	if retired && c.PlacedAt == nil {
		p.Add("/currency", "%s has been retired. Use a current ISO 4217 code or, for a past order, send its placedAt.", c.Currency)
	}
	if c.PlacedAt != nil {
		checkNotZeroValue(&p.Faults, "/placedAt", *c.PlacedAt)
	}
	sent := sentAmounts{
		items: true, shipping: true, includedTax: true,
		anyTax: c.Tax != nil || c.IncludedTax != nil, taxOrTotal: c.Tax != nil || n.Stated.Total != nil,
	}
	p.price(c, digits, n.Stated)
	p.checkTax(c, sent)
}
