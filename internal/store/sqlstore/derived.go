package sqlstore

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"onceward/internal/ledger"
	"onceward/internal/orders"
	"onceward/internal/search"
	"onceward/internal/store"
)

// These tables follow from the revisions. Each commit keeps them current, and
// rebuild.go makes them anew. Each engine adds its own index of words.

// listings has a narrow row for each order, with what lists filter and sort by.
var listings = &Table{
	Name: "onceward_orders",
	Columns: []string{
		"owner", "position", // Of the order's first revision.
		"latest", // The position of its current revision.
		"status", "date", "customer", "email",
		"sign",            // Of the balance, or noBalance.
		"paid", "balance", // They are kept here, since a revision from before format 4 may lack them.
	},
	Key: []string{"owner", "position"},
}

// noBalance is the sign of a draft that has had no payment.
const noBalance = 2

// formerCustomers has a row for each ID or e-mail address that an order has had and lost.
var formerCustomers = &Table{
	Name:    "onceward_former_customers",
	Columns: []string{"owner", "digest", "position"},
	Key:     []string{"owner", "digest", "position"},
}

// entries is the ledger. Amounts are text, since the largest do not fit an integer column.
var entries = &Table{
	Name: "onceward_ledger",
	Columns: []string{
		"owner", "at", "position", "number", "recorded_at", "type", "order_id", "revision",
		"currency", "country", "tax_rate", "gross", "tax", "paid", "reference", "method",
	},
	Key: []string{"owner", "at", "position", "number"},
}

// A hasher keeps personal text out of the derived tables. Their rows move and
// split, so a database can leave copies where no erasure reaches. The key is
// the store's own, so that no table of known hashes reads such a copy.
type hasher struct{ key []byte }

func (h *hasher) query() Query {
	return Query{SQL: "SELECT hash_key FROM onceward_store", Dest: []any{&h.key}}
}

// sum is unambiguous, because an owner's name holds no NUL.
func (h hasher) sum(kind byte, owner, text string) [sha256.Size]byte {
	input := append(make([]byte, 0, 128), h.key...)
	return sha256.Sum256(append(append(append(append(input, kind), owner...), 0), text...))
}

// customer and email take what package search returns, and return nil for no text.
func (h hasher) customer(owner, id string) []byte   { return h.digest('c', owner, id) }
func (h hasher) email(owner, address string) []byte { return h.digest('e', owner, address) }

func (h hasher) digest(kind byte, owner, text string) []byte {
	if text == "" {
		return nil
	}
	sum := h.sum(kind, owner, text)
	return sum[:16]
}

// TermBits is the size of a term, which stands for one of an owner's words in an index.
const TermBits = 60

// terms returns them sorted.
func (h hasher) terms(owner string, words []string) []int64 {
	terms := make([]int64, len(words))
	for i, word := range words {
		sum := h.sum('w', owner, word)
		terms[i] = int64(binary.BigEndian.Uint64(sum[:]) >> (64 - TermBits))
	}
	slices.Sort(terms)
	return terms
}

// A TermSearch finds an owner's orders that hold all the terms of one of its spellings.
type TermSearch struct {
	Owner     string
	Spellings [][]int64
}

// A WordChange replaces the terms that find an order. An engine uses either All, or the two differences.
type WordChange struct {
	Owner    string
	Position int64 // The order's.
	IsNew    bool  // The index does not have the order yet.

	All []int64
	// Main has the personal terms and the first SKUs'. What it removes must leave no trace.
	// Overflow has the other SKUs', which may leave one, since that is much quicker.
	Main, Overflow TermChange
}

// A TermChange is the difference between two sets of terms.
type TermChange struct{ Added, Removed []int64 }

// mainSKUs is how many words of SKUs are kept with the personal ones. Few orders have more.
const mainSKUs = 256

func (h hasher) mainAndOverflow(owner string, texts search.Texts) (main, overflow []int64) {
	words := texts.Words()
	first := min(len(words.SKUs), mainSKUs)
	return h.terms(owner, slices.Concat(words.Personal, words.SKUs[:first])), h.terms(owner, words.SKUs[first:])
}

// derived is what a change does to the derived tables, but for the ledger.
type derived struct {
	isNew           bool
	status          orders.Status
	date            orders.Time
	customer, email []byte
	sign            int64
	paid, balance   string
	former          [][]byte
	words           *WordChange // Nil if they stay.
}

// derive takes a nil before for an order that the derived tables do not have yet.
func (h hasher) derive(owner string, before, after *orders.Order) derived {
	d := derived{isNew: before == nil, status: after.Status, date: after.Date(), sign: noBalance}
	if after.Balance != nil {
		d.sign, d.paid, d.balance = int64(after.Balance.Sign()), after.Paid.String(), after.Balance.String()
	}
	d.customer, d.email = h.identify(owner, &after.Customer)

	oldTexts, newTexts := search.TextsOf(before), search.TextsOf(after)
	if newTexts.Equal(oldTexts) {
		return d
	}
	main, overflow := h.mainAndOverflow(owner, newTexts)
	d.words = &WordChange{Owner: owner, IsNew: d.isNew, All: append(slices.Clip(main), overflow...), Main: TermChange{Added: main}, Overflow: TermChange{Added: overflow}}
	if before != nil {
		oldMain, oldOverflow := h.mainAndOverflow(owner, oldTexts)
		d.words.Main = TermChange{without(main, oldMain), without(oldMain, main)}
		d.words.Overflow = TermChange{without(overflow, oldOverflow), without(oldOverflow, overflow)}
	}
	return d
}

func (h hasher) identify(owner string, c *orders.Customer) (customer, email []byte) {
	return h.customer(owner, search.CustomerID(c.ID)), h.email(owner, search.Email(c.Email))
}

// formerIn returns the digests that each of a change's revisions replaces.
func (h hasher) formerIn(owner string, change *store.Change) (former [][]byte) {
	last := &change.Revisions[0].Customer
	if change.Before != nil {
		last = &change.Before.Customer
	}
	for i := range change.Revisions {
		next := &change.Revisions[i].Customer
		former, last = append(former, h.replaced(owner, last, next)...), next
	}
	return former
}

// replaced returns the digests of the ID and the e-mail address that a customer no longer has.
func (h hasher) replaced(owner string, before, after *orders.Customer) (former [][]byte) {
	if before.ID == after.ID && before.Email == after.Email {
		return nil
	}
	oldID, oldEmail := h.identify(owner, before)
	newID, newEmail := h.identify(owner, after)
	former = [][]byte{oldID, oldEmail}
	return slices.DeleteFunc(former, func(d []byte) bool { return d == nil || bytes.Equal(d, newID) || bytes.Equal(d, newEmail) })
}

func without(terms, sorted []int64) []int64 {
	return slices.DeleteFunc(slices.Clone(terms), func(term int64) bool {
		_, found := slices.BinarySearch(sorted, term)
		return found
	})
}

// derivedRows are gathered for one statement on each table.
type derivedRows struct {
	newListings, changedListings, former, entries []Row
	words                                         []WordChange
}

func (r *derivedRows) addOrder(owner string, position, latest int64, d *derived) {
	listing := Row{owner, position, latest, string(d.status), int64(d.date), d.customer, d.email, d.sign, d.paid, d.balance}
	if d.isNew {
		r.newListings = append(r.newListings, listing)
	} else {
		r.changedListings = append(r.changedListings, listing)
	}
	for _, digest := range d.former {
		r.former = append(r.former, Row{owner, digest, position})
	}
	if d.words != nil {
		d.words.Position = position
		r.words = append(r.words, *d.words)
	}
}

func (r *derivedRows) addEntries(owner string, position int64, entries []ledger.Entry) {
	for i := range entries {
		e := &entries[i]
		r.entries = append(r.entries, Row{
			owner, int64(e.At), position, int64(i), int64(e.RecordedAt), string(e.Type), e.OrderID, e.Revision,
			e.Currency, e.Country, e.TaxRate.String(), e.Gross.String(), e.Tax.String(), e.Paid.String(), e.Reference, e.Method,
		})
	}
}

func (r *derivedRows) write(tx Tx) {
	tx.Insert(listings, r.newListings)
	tx.Upsert(listings, r.changedListings)
	tx.Upsert(formerCustomers, r.former)
	tx.Insert(entries, r.entries)
	tx.IndexWords(r.words)
}
