package orders

import (
	"maps"
	"slices"

	"onceward/internal/country"
	"onceward/internal/fault"
)

// Amend changes the details which do not affect what was agreed.
type Amend struct {
	Details
	// Metadata is merged by name, so that two programs keep each other's names.
	// An empty value removes its name.
	Metadata map[string]string
}

func (a Amend) apply(o Order, s Occasion) (Change, error) {
	if a.ShippingAddress.Sent {
		if err := o.allow("have its shipping address amended", Draft, Confirmed); err != nil {
			return nil, err
		}
	}
	before := o
	a.applyTo(&o.Contents)
	if err := checkCountryStays(&before, &o); err != nil {
		return nil, err
	}

	merged := map[string]string{}
	maps.Copy(merged, o.Metadata)
	maps.Copy(merged, a.Metadata)
	maps.DeleteFunc(merged, func(_, value string) bool { return value == "" })
	if len(merged) > MaxMetadata {
		return nil, fault.New("/metadata", "The order would have %d names; keep %d or fewer. An empty value removes a name.", len(merged), MaxMetadata)
	}
	o.Metadata = merged
	return s.advance(o, o.Status, OrderAmended), nil
}

// checkCountryStays refuses to move taxed sales, since the other country has other rates and the move needs a date.
func checkCountryStays(before, after *Order) error {
	from, to := before.SalesCountry(), after.SalesCountry()
	isTaxed := func(s Sale) bool { return s.Tax.positive() || s.Gross.positive() && !s.Rate.IsZero() }
	if from == "" || from == to || !slices.ContainsFunc(before.Sales(), isTaxed) {
		return nil
	}
	pointer := "/billingAddress"
	if country.Code(before.ShippingAddress.Country) != country.Code(after.ShippingAddress.Country) {
		pointer = "/shippingAddress"
	}
	return fault.Ask(CountryChanges, pointer, `This would move sales of %s, with their tax, from %s to %s. Keep the country, or send the address in an adjust, `+
		`which can have the new rates and the date as "at". Reopen a cancelled order first.`, before.salesGross(), describeCountry(from), describeCountry(to))
}

// describeCountry names a country in a message only by its code. Any other text came from a customer, and is not repeated.
func describeCountry(code string) string {
	switch len(code) {
	case 0:
		return "no country"
	case 2:
		return code
	default:
		return "a country whose name is not known"
	}
}
