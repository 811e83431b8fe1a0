package search

import (
	"slices"
	"strings"
	"unicode"
)

// A Query is the spellings of what someone typed. An order matches if it holds
// all the words of one of them. It is empty if the text has no word.
type Query [][]string

// Parse takes any text. Nothing in it is an operator.
func Parse(text string) (q Query) {
	spellings := [][]string{written(text), plain(text), withoutApostrophes(text), strings.Fields(whole(text))}
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		spellings = append(spellings, strings.Fields(phoneEnd(text)))
	}
	for _, words := range spellings {
		slices.Sort(words)
		words = slices.Compact(words)
		if len(words) > 0 && !slices.ContainsFunc(q, func(other []string) bool { return slices.Equal(other, words) }) {
			q = append(q, words)
		}
	}
	return q
}

// Matches is the search without an index.
func (q Query) Matches(held Words) bool {
	isMissing := func(word string) bool {
		return !slices.Contains(held.Personal, word) && !slices.Contains(held.SKUs, word)
	}
	return slices.ContainsFunc(q, func(words []string) bool { return !slices.ContainsFunc(words, isMissing) })
}

// CustomerID returns the form in which customers' IDs are compared: without
// invisible characters, and without white space at either end.
func CustomerID(id string) string {
	return strings.TrimSpace(strings.Map(func(c rune) rune {
		if c > unicode.MaxASCII && unicode.Is(unicode.Cf, c) {
			return dropped
		}
		return c
	}, id))
}

// Email is like [CustomerID], and also ignores letter case. It maps letter for
// letter, since weiß@ and weiss@ can be two people.
func Email(address string) string {
	return strings.Map(func(c rune) rune {
		least := c
		for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		return least
	}, CustomerID(address))
}
