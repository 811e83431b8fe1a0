package search

import (
	"maps"
	"slices"
	"unicode"

	"onceward/internal/orders"
)

// These bound the work that one order gives an index, however its text is made up.
const (
	maxWords = 20_000
	// Personal words are fewer, because SQLite removes each by itself so as to leave no trace.
	maxPersonalWords = 5000
)

// wholeMark begins a word that stands for a whole value. No other word has it,
// so a query that is joined up matches only what is meant to be found that way.
const wholeMark = "="

// Texts are the parts of an order that a search looks in.
type Texts struct {
	first  []string // The ID, the customer and the addresses.
	others []string
	skus   []string
	// codes are values that people space as they please. contacts are those of them that are typed beside a name.
	codes, contacts []string
	phones          []string
}

// TextsOf takes nil for an order that does not exist yet.
func TextsOf(o *orders.Order) Texts {
	if o == nil {
		return Texts{}
	}
	c := &o.Customer
	t := Texts{first: []string{o.ID}, codes: []string{o.ID}, skus: make([]string, 0, len(o.Items))}
	add(&t.first, c.ID, c.Name, c.Company, c.Email, c.Phone)
	add(&t.contacts, c.Phone)
	add(&t.phones, c.Phone, o.BillingAddress.Phone, o.ShippingAddress.Phone)
	for _, a := range []*orders.Address{&o.BillingAddress, &o.ShippingAddress} {
		add(&t.first, a.Name, a.Company, a.Line1, a.Line2, a.City, a.Region, a.PostalCode, a.Country, a.Phone)
		add(&t.contacts, a.PostalCode, a.Phone)
	}
	add(&t.codes, t.contacts...)
	for _, shipment := range o.EveryShipment() {
		add(&t.others, shipment.TrackingNumber, shipment.Reference)
		add(&t.codes, shipment.TrackingNumber)
	}
	for _, returned := range o.EveryReturn() {
		add(&t.others, returned.Reference)
	}
	for _, payment := range o.EveryPayment() {
		add(&t.others, payment.Reference)
	}
	add(&t.others, slices.Sorted(maps.Values(o.Metadata))...)
	for i := range o.Items {
		add(&t.skus, o.Items[i].SKU)
	}
	return t
}

func add(list *[]string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			*list = append(*list, text)
		}
	}
}

// Equal reports whether both give the same words, without working those out.
func (t Texts) Equal(other Texts) bool {
	return slices.Equal(t.first, other.first) && slices.Equal(t.others, other.others) && slices.Equal(t.skus, other.skus) &&
		slices.Equal(t.codes, other.codes) && slices.Equal(t.contacts, other.contacts) && slices.Equal(t.phones, other.phones)
}

// Words are those that find an order, each once.
type Words struct {
	// Personal words may tell of a person, so an index must remove them without a trace.
	Personal []string
	SKUs     []string
}

// Words returns as many as the limits allow. Words as they are written go before their other spellings.
func (t Texts) Words() Words {
	c := collector{seen: make(map[string]bool, 16+len(t.skus)), limit: maxPersonalWords}
	c.collect(t.first)
	c.collect(t.others)

	// Joined values do not count against the limits. The limit on shipments keeps them few.
	counted := len(c.words)
	c.limit = maxWords
	for _, code := range t.codes {
		c.add(whole(code))
	}
	for _, contact := range t.contacts {
		c.add(joined(contact))
	}
	for _, phone := range t.phones {
		c.add(phoneEnd(phone))
	}
	personal := len(c.words)

	c.limit = maxWords + personal - counted
	c.collect(t.skus)
	return Words{Personal: c.words[:personal:personal], SKUs: c.words[personal:]}
}

func whole(text string) string {
	if word := joined(text); word != "" {
		return wholeMark + word
	}
	return ""
}

// phoneEnd returns a word for the last digits of a number, which are the same with and without
// its country's code. It returns "" if there are too few. No other word begins as this one does.
func phoneEnd(text string) string {
	const length = 8
	digits := slices.DeleteFunc([]rune(joined(text)), func(c rune) bool { return !unicode.IsDigit(c) })
	if len(digits) < length {
		return ""
	}
	return "#" + string(digits[len(digits)-length:])
}

type collector struct {
	words []string
	seen  map[string]bool
	limit int
}

func (c *collector) isFull() bool { return len(c.words) >= c.limit }

func (c *collector) add(words ...string) {
	for _, word := range words {
		if word != "" && !c.seen[word] && !c.isFull() {
			c.words, c.seen[word] = append(c.words, word), true
		}
	}
}

func (c *collector) collect(texts []string) {
	start := len(c.words)
	for i := 0; i < len(texts) && !c.isFull(); i++ {
		c.add(written(texts[i])...)
	}
	for i := 0; i < len(texts) && !c.isFull(); i++ {
		if !isSimple(texts[i]) {
			c.add(plain(texts[i])...)
			c.add(withoutApostrophes(texts[i])...)
		}
	}
	for _, word := range c.words[start:] {
		c.add(withoutLeadingZeros(word))
	}
}
