package orders

import (
	"maps"
	"slices"

	"onceward/internal/country"
)

// A Sale is an amount at one tax rate: what an order has earned there, or what a refund takes back.
type Sale struct {
	Rate  Rate   `json:"taxRate,omitzero"`
	Gross Amount `json:"gross"`
	Tax   Amount `json:"tax"` // It is part of the gross.
}

// Sales returns what the order has earned so far, by rate: what it keeps, less
// its refunds. It depends on this revision alone.
func (o *Order) Sales() []Sale {
	if o.Status == Draft || o.Status == Cancelled && len(o.Shipments) == 0 {
		return nil
	}
	b := keptBook(o)
	left := b.afterRefunds(o.Returns)
	sales := make([]Sale, 0, len(left))
	for _, rate := range left.rates() {
		sales = append(sales, left[rate].sale(rate, b.digits))
	}
	return sales
}

func (o *Order) salesGross() Amount {
	gross := Amount{digits: o.Digits()}
	for _, sale := range o.Sales() {
		gross = gross.Plus(sale.Gross)
	}
	return gross
}

// SalesCountry is the country of the shipping address or, if that has none, of the billing address.
func (c *Contents) SalesCountry() string {
	if code := country.Code(c.ShippingAddress.Country); code != "" {
		return code
	}
	return country.Code(c.BillingAddress.Country)
}

// afterRefunds returns the sales. If a rate keeps less than was refunded there, the excess lowers the others.
func (b *book) afterRefunds(returns []Return) tally {
	takeFormerRefunds(b, returns)
	sales := b.tally()
	var excess minor
	for rate, refunded := range b.refundedBy(returns) {
		covered := min(refunded.gross, sales[rate].gross)
		excess += refunded.gross - covered
		sales[rate] = sales[rate].less(taxed{covered, refunded.tax})
	}
	sales.takeEvenly(excess)
	return sales
}

// refundedBy adds up the returns' byRate.
func (b *book) refundedBy(returns []Return) tally {
	refunded := tally{}
	for i := range returns {
		for _, part := range returns[i].ByRate {
			sum := refunded[part.Rate]
			refunded[part.Rate] = taxed{sum.gross + b.minor(&part.Gross), sum.tax + b.minor(&part.Tax)}
		}
	}
	return refunded
}

// A taxed is a gross amount, and the tax that is in it.
type taxed struct{ gross, tax minor }

// less takes a part that is at most the gross. It leaves no tax below zero, and none above the gross.
func (t taxed) less(part taxed) taxed {
	gross := t.gross - part.gross
	return taxed{gross, min(gross, t.tax-min(t.tax, part.tax))}
}

func (t taxed) sale(rate Rate, digits int) Sale {
	return Sale{rate, t.gross.amount(digits), t.tax.amount(digits)}
}

// A tally has an amount for each rate.
type tally map[Rate]taxed

func (t tally) rates() []Rate { return slices.SortedFunc(maps.Keys(t), Rate.Compare) }

// ratesAboveZero leaves out the rates that have no gross.
func (t tally) ratesAboveZero() []Rate {
	return slices.DeleteFunc(t.rates(), func(rate Rate) bool { return t[rate].gross == 0 })
}

func (t tally) gross() (gross minor) {
	for _, amount := range t {
		gross += amount.gross
	}
	return gross
}

// take lowers one rate. A part with no gross takes nothing.
func (t tally) take(rate Rate, part taxed) {
	if part.gross > 0 {
		t[rate] = t[rate].less(part)
	}
}

// takeAt takes some of a rate's gross, with its tax in proportion.
func (t tally) takeAt(rate Rate, gross minor) {
	t.take(rate, taxed{gross, t[rate].tax.scaled(gross, t[rate].gross)})
}

// takeEvenly spreads an amount over the rates by their gross, as far as that goes.
func (t tally) takeEvenly(amount minor) {
	if amount > 0 {
		spread(min(amount, t.gross()), t.rates(), func(rate Rate) minor { return t[rate].gross }, t.takeAt)
	}
}

// partsAbove lists by how much t exceeds what is left of it. The list is never nil.
func (t tally) partsAbove(left tally, digits int) []Sale {
	parts := []Sale{}
	for _, rate := range t.rates() {
		if part := (taxed{t[rate].gross - left[rate].gross, t[rate].tax - left[rate].tax}); part != (taxed{}) {
			parts = append(parts, part.sale(rate, digits))
		}
	}
	return parts
}
