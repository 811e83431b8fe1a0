package orders

import (
	"maps"
	"math/big"
	"slices"
)

// goods are returned units at each rate, valued as they were agreed.
type goods map[Rate]*goodsAtRate

// fineBits is how much finer than a minor unit the goods' tax is kept. It is rounded only once, when it is taken.
const fineBits = 96

type goodsAtRate struct {
	gross   minor
	fineTax big.Int
}

func (m minor) big() *big.Int { return new(big.Int).SetUint64(uint64(m)) }

// fine returns m in the unit of fineTax.
func (m minor) fine() *big.Int { return new(big.Int).Lsh(m.big(), fineBits) }

// raise adds some gross, with the tax that it has in proportion to a whole.
func (g *goodsAtRate) raise(gross minor, wholeGross minor, wholeTax *big.Int) {
	if wholeGross > 0 {
		// It is rounded up, so that a sum of exactly half a minor unit does not fall just short of that.
		tax := new(big.Int).Mul(wholeTax, gross.big())
		tax.Add(tax, (wholeGross-1).big()).Div(tax, wholeGross.big())
		g.fineTax.Add(&g.fineTax, tax)
	}
	g.gross += gross
}

// taxOn returns the tax in some of the gross, rounded half up.
func (g *goodsAtRate) taxOn(gross minor) minor {
	if g.gross == 0 || g.fineTax.Sign() <= 0 {
		return 0
	}
	whole := g.gross.fine()
	tax := new(big.Int).Mul(&g.fineTax, gross.big())
	tax.Add(tax, new(big.Int).Rsh(whole, 1)).Div(tax, whole)
	return min(gross, minor(tax.Uint64()))
}

func (g goods) rates() []Rate { return slices.SortedFunc(maps.Keys(g), Rate.Compare) }

func (g goods) grossAt(rate Rate) minor { return g[rate].gross }

func (g goods) value() minor { return sum(g.rates(), g.grossAt) }

func (g goods) add(b *book, lines []Line) {
	for _, line := range lines {
		l := &b.items[line.Number-1]
		if g[l.rate] == nil {
			g[l.rate] = &goodsAtRate{}
		}
		g[l.rate].raise(b.valueOf(line), l.agreed, l.agreedTax.fine())
	}
}

// stretch raises the goods' value by a little, at the tax that they have.
func (g goods) stretch(by minor) {
	spread(by, g.rates(), g.grossAt, func(rate Rate, part minor) { g[rate].raise(part, g[rate].gross, &g[rate].fineTax) })
}

// upTo spreads an amount over the goods, as far as they go.
func (g goods) upTo(amount minor) tally {
	parts := tally{}
	spread(min(amount, g.value()), g.rates(), g.grossAt, func(rate Rate, part minor) { parts[rate] = taxed{part, g[rate].taxOn(part)} })
	return parts
}

func (g goods) subtract(refunded tally) {
	for rate, part := range refunded {
		if left := g[rate]; left != nil {
			left.gross -= min(left.gross, part.gross)
			left.fineTax.Sub(&left.fineTax, part.tax.fine())
		}
	}
}
