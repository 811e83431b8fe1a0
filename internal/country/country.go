// Package country gives each country one name, however an address spells it.
package country

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

//go:embed names.txt
var names string

// codes maps each name, as simplify writes it, to its country's code.
var codes = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for line := range strings.Lines(names) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		spellings := strings.Split(strings.TrimSpace(line), "|")
		for _, spelling := range spellings {
			codes[simplify(spelling)] = spellings[0]
		}
	}
	return codes
})

// Code returns the two letters of ISO 3166 for a country's code or name. Any other text comes back trimmed and in capitals.
func Code(text string) string {
	if len(text) <= 2 && !strings.EqualFold(text, "UK") { // Most addresses have a code, and need no table.
		return strings.ToUpper(strings.TrimSpace(text))
	}
	if code, known := codes()[simplify(text)]; known {
		return code
	}
	return strings.ToUpper(strings.TrimSpace(text))
}

var variants = strings.NewReplacer("&", " and ", "ı", "i", "ʻ", " ", "ʼ", " ")

// simplify drops letter case, accents, spaces and punctuation, so that "St. Kitts & Nevis" is "Saint Kitts and Nevis".
func simplify(name string) string {
	name = variants.Replace(norm.NFKD.String(cases.Fold().String(norm.NFKD.String(name))))
	name = strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return c
	}, name)

	var simple strings.Builder
	words := strings.FieldsFunc(name, func(c rune) bool { return !unicode.In(c, unicode.L, unicode.N, unicode.M) })
	for i, word := range words {
		switch {
		case word == "the" && i == 0:
		case word == "st" && len(words) > 1: // By itself it is a code.
			simple.WriteString("saint")
		default:
			simple.WriteString(word)
		}
	}
	return simple.String()
}
