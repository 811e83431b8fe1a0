package orders

// Resembles returns the numbers of the order's movements, or lines, that the step could be a repeat of
// under another name: those with its amount or its lines, or those that equal an item which it adds.
func (s Step) Resembles(o *Order) (numbers []int) {
	switch c := s.Command.(type) {
	case Pay:
		for _, payment := range o.Payments {
			if payment.Amount.equals(c.Amount) {
				numbers = append(numbers, payment.Number)
			}
		}
	case Ship:
		for _, shipment := range o.Shipments {
			if sameLines(shipment.Lines, c.Lines) {
				numbers = append(numbers, shipment.Number)
			}
		}
	case RecordReturn:
		for _, returned := range o.Returns {
			if c.Refund != nil && sameAmount(returned.Refund, c.Refund) || c.Lines != nil && sameLines(returned.Lines, c.Lines) {
				numbers = append(numbers, returned.Number)
			}
		}
	case Adjust:
		return linesLike(o.Items, c.Add)
	}
	return numbers
}

func linesLike(items, added []Item) (numbers []int) {
	type product struct {
		sku, name string
		quantity  int64
		price     Amount
	}
	wanted := map[product]bool{}
	for _, item := range added {
		p := product{sku: item.SKU, quantity: item.Quantity, price: item.UnitPrice.In(0)}
		if item.SKU == "" {
			p.name = item.Name
		}
		wanted[p] = true
	}
	for i, item := range items {
		price := item.UnitPrice.In(0)
		if wanted[product{item.SKU, "", item.Quantity, price}] || wanted[product{"", item.Name, item.Quantity, price}] {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// Stands reports whether the order has the fact that the step reports, and has not reversed it.
func (s Step) Stands(o *Order) (stands bool) {
	if f, isFact := s.Command.(fact); isFact {
		f.compareWith(o, func(same, reversed bool) { stands = stands || same && !reversed })
	}
	return stands
}
