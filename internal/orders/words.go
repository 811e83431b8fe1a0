package orders

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Search indexes hold what these functions return, so changing what counts as a
// word needs a migration that rebuilds them.

// maxWordBytes keeps a word within what an index entry can hold.
const maxWordBytes = 128

// Words returns the words in the texts, sorted and each once. A word is a run
// of letters and digits, without its letter case and its accents.
func Words(texts ...string) []string {
	words := make([]string, 0, len(texts))
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(withoutCaseOrAccents(text), separatesWords) {
			if len(word) > maxWordBytes {
				digest := sha256.Sum256([]byte(word))
				word = hex.EncodeToString(digest[:])
			}
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// separatesWords keeps spacing marks inside a word, since they are vowels in scripts such as Devanagari.
func separatesWords(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !unicode.Is(unicode.Mc, c)
}

func withoutCaseOrAccents(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf }) {
		return strings.ToLower(text) // The same result, much sooner.
	}
	return strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return c
	}, norm.NFD.String(FoldCase(text)))
}

// FoldCase returns the same string for texts that differ only in letter case.
func FoldCase(text string) string { return cases.Fold().String(text) }

// SearchTexts returns the texts whose [Words] find the order.
func (o *Order) SearchTexts() []string {
	c := &o.Customer
	texts := append(make([]string, 0, 24+len(o.Items)), o.ID, c.ID, c.Name, c.Company, c.Email, c.Phone)
	for _, a := range []*Address{&o.BillingAddress, &o.ShippingAddress} {
		texts = append(texts, a.Name, a.Company, a.Line1, a.Line2, a.City, a.Region, a.PostalCode, a.Country, a.Phone)
	}
	for i := range o.Items {
		texts = append(texts, o.Items[i].SKU)
	}
	for _, shipment := range o.Shipments {
		texts = append(texts, shipment.TrackingNumber)
	}
	texts = append(texts, slices.Sorted(maps.Values(o.Metadata))...)
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
