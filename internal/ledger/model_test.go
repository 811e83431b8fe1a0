package ledger_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// This is the ledger's rules as docs/ledger.md words them, in exact fractions. It reads
// orders and requests as JSON, and must never call package orders, whose results it judges.

// cents is an amount in minor units. The tests write every amount with the currency's digits.
type cents int64

func (c *cents) UnmarshalJSON(text []byte) error {
	n, err := strconv.ParseInt(strings.NewReplacer(`"`, "", ".", "").Replace(string(text)), 10, 64)
	*c = cents(n)
	return err
}

func (c cents) exact() *big.Rat { return big.NewRat(int64(c), 1) }

func value(c *cents) cents { return *cmp.Or(c, new(cents)) }

func halfUp(r *big.Rat) cents {
	r = new(big.Rat).Add(r, big.NewRat(1, 2))
	return cents(new(big.Int).Div(r.Num(), r.Denom()).Int64())
}

func proportion(amount *big.Rat, part, whole cents) *big.Rat {
	if whole == 0 {
		return new(big.Rat)
	}
	return new(big.Rat).Mul(amount, big.NewRat(int64(part), int64(whole)))
}

func total(amounts []cents) (sum cents) {
	for _, amount := range amounts {
		sum += amount
	}
	return sum
}

// spread rounds the running sum. With no weights, the first takes all.
func spread(amount cents, weights []cents) []cents {
	parts := make([]cents, len(weights))
	if total(weights) == 0 && amount != 0 {
		parts[0] = amount
		return parts
	}
	for i := range weights {
		parts[i] = halfUp(proportion(amount.exact(), total(weights[:i+1]), total(weights))) - total(parts)
	}
	return parts
}

type modelItem struct {
	Line, Quantity             int64
	Total                      cents
	TaxRate, Unit              string
	Tax, IncludedTax, Discount *cents
}

type modelReturn struct {
	Lines        []modelItem
	Refund       cents
	For, TaxRate string
	ByRate       []struct {
		TaxRate    string
		Gross, Tax cents
	}
}

type address struct{ Country string }

// A model is an order, or the body of an adjustment.
type model struct {
	Status, CalculateTax, ShippingTaxRate string
	ShippingAddress, BillingAddress       address
	Items, Lines                          []modelItem
	Shipping, Tax, IncludedTax, Discount  *cents
	Total                                 cents
	Shipments                             []struct{ Lines []modelItem }
	Returns                               []modelReturn
	Payments                              []struct{ Amount cents }

	lines []*modelLine // What agreed has returned.
}

func (m *model) country() string {
	codes := map[string]string{"de": "DE", " DEU": "DE", "Germany": "DE", "FR": "FR"}
	return cmp.Or(codes[m.ShippingAddress.Country], codes[m.BillingAddress.Country])
}

type money struct{ gross, tax cents }

type modelLine struct {
	rate                    string
	units, discounted, base cents
	added, included         cents
	money
}

// agreed returns the items and then the shipping, by rules 2 to 4.
func (m *model) agreed() []*modelLine {
	if m.lines != nil {
		return m.lines
	}
	var lines []*modelLine
	restTax, restIncluded, restDiscount, statesTax := value(m.Tax), value(m.IncludedTax), value(m.Discount), false
	for _, item := range m.Items {
		l := &modelLine{rate: item.TaxRate, units: cents(item.Quantity), discounted: item.Total - value(item.Discount), added: value(item.Tax), included: value(item.IncludedTax)}
		l.base, l.money = l.discounted, money{l.discounted + l.added, l.added + l.included}
		restTax, restIncluded, restDiscount = restTax-l.added, restIncluded-l.included, restDiscount-value(item.Discount)
		statesTax = statesTax || item.Tax != nil || item.IncludedTax != nil || item.TaxRate != ""
		lines = append(lines, l)
	}
	shipping := &modelLine{rate: m.ShippingTaxRate, units: 1, base: value(m.Shipping), money: money{gross: value(m.Shipping)}}
	lines = append(lines, shipping)

	// An amount is spread over one rate's lines after another's, so that rounding favours none.
	first := func(l *modelLine) int {
		return slices.IndexFunc(lines, func(other *modelLine) bool { return other.rate == l.rate })
	}
	grouped := slices.SortedStableFunc(slices.Values(lines), func(a, b *modelLine) int { return first(a) - first(b) })
	weigh := func(weight func(*modelLine) cents) (weights []cents) {
		for _, l := range grouped {
			weights = append(weights, weight(l))
		}
		return weights
	}
	prices, taxes := weigh(func(l *modelLine) cents { return l.discounted }), weigh(func(l *modelLine) cents { return l.added + l.included })

	for kind, rest := range []cents{restTax, restIncluded} {
		weights, sign := prices, cents(1)
		switch {
		case rest < 0:
			weights, sign = weigh(func(l *modelLine) cents { return []cents{l.added, l.included}[kind] }), -1
		case value(m.Shipping) > 0 && (statesTax || total(prices) == 0):
			weights = make([]cents, len(grouped))
			weights[slices.Index(grouped, shipping)] = 1
		case total(taxes) > 0:
			weights = taxes
		}
		for i, part := range spread(sign*rest, weights) {
			grouped[i].tax += sign * part
			if kind == 0 {
				grouped[i].gross += sign * part
			}
		}
	}

	onItems, sign := min(restDiscount, total(prices)), cents(1)
	if onItems < 0 {
		sign = -1
	}
	for i, part := range spread(sign*onItems, prices) {
		grouped[i].gross -= sign * part
		grouped[i].base -= sign * part
	}
	for i, part := range spread(restDiscount-onItems, weigh(func(l *modelLine) cents { return l.gross })) {
		grouped[i].gross -= part
	}
	shipping.base = max(0, shipping.base-(restDiscount-onItems))
	m.lines = lines
	return lines
}

type byRate map[string]money

func (b byRate) add(rate string, gross, tax cents) {
	b[rate] = money{b[rate].gross + gross, b[rate].tax + tax}
}

func (b byRate) withoutZeros() byRate {
	maps.DeleteFunc(b, func(_ string, m money) bool { return m == money{} })
	return b
}

var rates = []string{"", "0", "7", "19"}

func (b byRate) grosses() (grosses []cents) {
	for _, rate := range rates {
		grosses = append(grosses, b[rate].gross)
	}
	return grosses
}

// take leaves no tax below zero, and none above the gross.
func (b byRate) take(rate string, gross, tax cents) {
	left := b[rate].gross - gross
	b[rate] = money{left, min(left, max(0, b[rate].tax-tax))}
}

func (b byRate) takeInProportion(rate string, gross cents) {
	if gross > 0 {
		b.take(rate, gross, halfUp(proportion(b[rate].tax.exact(), gross, b[rate].gross)))
	}
}

func (b byRate) takeByGross(amount cents) {
	for i, part := range spread(min(amount, total(b.grosses())), b.grosses()) {
		b.takeInProportion(rates[i], part)
	}
}

func (r *modelReturn) parts() byRate {
	parts := byRate{}
	for _, part := range r.ByRate {
		parts.add(part.TaxRate, part.Gross, part.Tax)
	}
	return parts
}

func refunded(returns []modelReturn) byRate {
	sum := byRate{}
	for _, r := range returns {
		for rate, part := range r.parts() {
			sum.add(rate, part.gross, part.tax)
		}
	}
	return sum
}

func (m *model) sales() byRate {
	sales := byRate{}
	if m.Status == "draft" || m.Status == "cancelled" && len(m.Shipments) == 0 {
		return sales
	}
	for i, l := range m.agreed() {
		kept := l.money
		if m.Status == "cancelled" && i < len(m.Items) {
			var shipped cents
			for _, shipment := range m.Shipments {
				for _, line := range shipment.Lines {
					if line.Line == int64(i+1) {
						shipped += cents(line.Quantity)
					}
				}
			}
			kept = money{halfUp(proportion(l.gross.exact(), shipped, l.units)), halfUp(proportion(l.tax.exact(), shipped, l.units))}
		}
		sales.add(l.rate, kept.gross, kept.tax)
	}
	var excess cents
	for rate, sum := range refunded(m.Returns) {
		excess += max(0, sum.gross-sales[rate].gross)
		sales.take(rate, min(sum.gross, sales[rate].gross), sum.tax)
	}
	sales.takeByGross(excess)
	return sales.withoutZeros()
}

// goods have a value and an exact tax for each of the rates.
type goods struct {
	values []cents
	taxes  []*big.Rat
}

func (m *model) goodsOf(returns ...modelReturn) goods {
	g, agreed := goods{make([]cents, len(rates)), []*big.Rat{{}, {}, {}, {}}}, m.agreed()
	for _, r := range returns {
		for _, line := range r.Lines {
			l := agreed[line.Line-1]
			i, worth := slices.Index(rates, l.rate), halfUp(proportion(l.gross.exact(), cents(line.Quantity), l.units))
			g.values[i] += worth
			g.taxes[i].Add(g.taxes[i], proportion(l.tax.exact(), worth, l.gross))
		}
	}
	return g
}

// beyondItsLines is what a return took for anything else, unless that is rounding.
func (m *model) beyondItsLines(r modelReturn) cents {
	if beyond := total(r.parts().grosses()) - total(m.goodsOf(r).values); beyond > cents(len(r.Lines)) {
		return beyond
	}
	return 0
}

// divide returns a refund's byRate, or the pointer at which it is refused.
func (m *model) divide(r modelReturn) (parts byRate, refusal string) {
	used := total(refunded(m.Returns).grosses())
	if m.Status == "cancelled" {
		used = 0
		for _, earlier := range m.Returns {
			used += earlier.Refund
		}
	}
	left, rest := m.sales(), r.Refund
	switch {
	case used+rest > m.Total:
		return nil, "/refund"
	case used+rest == m.Total, len(r.Lines) > 0 && rest == total(left.grosses()):
		return left, ""
	}

	within := func(limits []cents) (available []cents) {
		for i, rate := range rates {
			available = append(available, max(0, min(limits[i], left[rate].gross)))
		}
		return available
	}
	takeGoods := func(g goods, limits []cents) {
		available := within(limits)
		for i, part := range spread(min(rest, total(available)), available) {
			if part > 0 {
				left.take(rates[i], part, min(part, max(0, halfUp(proportion(g.taxes[i], part, g.values[i])))))
				rest -= part
			}
		}
	}
	several := func(amounts []cents) bool { return total(amounts) > slices.Max(amounts) }

	own := m.goodsOf(r)
	limits := slices.Clone(own.values)
	if over := rest - total(limits); over > 0 && over <= cents(len(r.Lines)) {
		weights := slices.Clone(limits)
		if total(weights) == 0 { // The lines are free, so the lowest of their rates takes it.
			weights[slices.IndexFunc(rates, func(rate string) bool {
				return slices.ContainsFunc(r.Lines, func(l modelItem) bool { return m.Items[l.Line-1].TaxRate == rate })
			})] = 1
		}
		for i, part := range spread(over, weights) {
			limits[i] += part
		}
	}
	takeGoods(own, limits)

	switch shipping := m.agreed()[len(m.Items)]; {
	case rest == 0:
	case r.For == "shipping":
		room := shipping.gross
		for _, earlier := range m.Returns {
			if earlier.For == "shipping" {
				room -= m.beyondItsLines(earlier)
			}
		}
		there := left[shipping.rate].gross
		if rest > room || rest > there && total(left.grosses()) > there {
			return nil, "/refund"
		}
		if part := min(rest, there); part > 0 {
			left.take(shipping.rate, part, halfUp(proportion(shipping.tax.exact(), part, shipping.gross)))
		}
	case r.TaxRate != "" && rest > left[r.TaxRate].gross:
		return nil, "/refund"
	case r.TaxRate != "":
		left.takeInProportion(r.TaxRate, rest)
	case r.For == "order", rest <= cents(len(r.Lines)):
		left.takeByGross(rest)
	default:
		counted := slices.DeleteFunc(slices.Clone(m.Returns), func(r modelReturn) bool { return r.For != "" })
		back, given := m.goodsOf(counted...), refunded(counted)
		for i, rate := range rates {
			back.values[i] -= given[rate].gross
			back.taxes[i].Sub(back.taxes[i], given[rate].tax.exact())
		}
		if available := within(back.values); several(available) && rest < total(available) {
			return nil, "/for"
		}
		takeGoods(back, back.values)
		if rest > 0 && (several(left.grosses()) || m.Status == "cancelled" && len(m.Shipments) > 0) {
			return nil, "/for"
		}
		left.takeByGross(rest)
	}

	parts = m.sales()
	for rate, kept := range left {
		parts.add(rate, -kept.gross, -kept.tax)
	}
	return parts.withoutZeros(), ""
}

func (m *model) hasRefundBeyondLines() bool {
	return slices.ContainsFunc(m.Returns, func(r modelReturn) bool { return m.beyondItsLines(r) > 0 })
}

func bases(lines []*modelLine) (sum cents) {
	for _, l := range lines {
		sum += l.base
	}
	return sum
}

func (m *model) sentFor(index int) (line modelItem) {
	if i := slices.IndexFunc(m.Lines, func(l modelItem) bool { return l.Line == int64(index+1) }); i >= 0 {
		return m.Lines[i]
	}
	return line
}

// asksToKeepRefunds judges the adjustment that turns m into after.
func (m *model) asksToKeepRefunds(sent, after *model) bool {
	was, is := m.agreed(), after.agreed()
	orderTax := (sent.Tax != nil || sent.IncludedTax != nil) && bases(was) == bases(is) &&
		(value(m.Tax) != value(after.Tax) || value(m.IncludedTax) != value(after.IncludedTax))
	for i, old := range was {
		now, line := is[i], sent.sentFor(i)
		if i == len(m.Items) {
			now = is[len(after.Items)]
			if old.gross == 0 && value(m.Shipping) <= value(after.Shipping) {
				continue
			}
		}
		sameBase := old.base == now.base
		otherTax := after.CalculateTax == "" && old.money != now.money && (orderTax || sameBase && (line.Tax != nil || line.IncludedTax != nil))
		retaxed := old.rate != now.rate || m.CalculateTax != after.CalculateTax || otherTax
		lowered := now.gross < old.gross && (retaxed || !sameBase || after.CalculateTax == "") || value(after.Shipping) < value(m.Shipping)
		if retaxed && refunded(m.Returns)[old.rate].gross > 0 || lowered && m.hasRefundBeyondLines() {
			return true
		}
	}
	return false
}

// scaledTax returns what an adjustment without calculateTax makes of an old line's tax that it does not send.
func (m *model) scaledTax(after *model, index int, tax cents) cents {
	was, is := m.agreed()[index], after.agreed()[index]
	from, to := was.units, is.units
	if m.hasDiscount() || after.hasDiscount() {
		from, to = was.base, is.base
	}
	if from == to {
		return tax
	}
	return halfUp(proportion(tax.exact(), to, from))
}

func (m *model) hasDiscount() bool {
	return value(m.Discount) > 0 || slices.ContainsFunc(m.Items, func(item modelItem) bool { return value(item.Discount) > 0 })
}

// taxFault says what is wrong with the tax at any rate, or returns "".
func (m *model) taxFault() string {
	for _, rate := range rates {
		var sum modelLine
		for _, l := range m.agreed() {
			if l.rate == rate {
				sum.base, sum.units, sum.money = sum.base+l.base, sum.units+l.units, money{sum.gross + l.gross, sum.tax + l.tax}
			}
		}
		percent, _ := strconv.Atoi(rate)
		whole, net := cents(100), sum.gross-sum.tax
		if m.CalculateTax == "included" {
			whole += cents(percent)
		}
		switch {
		case m.CalculateTax != "" && sum.tax != halfUp(proportion(sum.base.exact(), cents(percent), whole)):
			return fmt.Sprintf("the tax on %d at %q is %d", sum.base, rate, sum.tax)
		case m.CalculateTax == "" && m.hasDiscount() && (net < 0 || rate != "" && 100*(sum.tax-sum.units) > cents(percent)*net):
			return fmt.Sprintf("a discount leaves %d of tax on %d at %q", sum.tax, net, rate)
		}
	}
	if m.CalculateTax == "added" && m.IncludedTax != nil || m.CalculateTax == "included" && m.Tax != nil {
		return "it has both kinds of tax"
	}
	return ""
}
