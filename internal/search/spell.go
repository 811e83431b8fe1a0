// Package search says which words find an order, and which words a query asks
// for. Each store only has to find the orders that hold all of some words.
//
// Indexes hold what this package returns, and a word is deleted from one by
// working it out again. So any change here needs a migration that rebuilds them.
package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// UnicodeVersion names the tables by which this build tells words. They come with Go
// and with x/text, so a store keeps this, and rebuilds its index when it differs.
const UnicodeVersion = unicode.Version + "/" + norm.Version + "/" + cases.UnicodeVersion

// A text has three spellings, each a list of words. An order is indexed under
// all of them, and a query matches if all the words of one of its own are there.

// written returns the runs of letters and digits, without letter case and accents.
func written(text string) []string {
	if isASCII(text) {
		return strings.FieldsFunc(strings.ToLower(text), separatesWords) // The same result, much sooner.
	}
	return strings.FieldsFunc(strings.Map(withoutAccents, norm.NFD.String(withoutCase(text))), separatesWords)
}

// plain returns the words as a plain keyboard would type them. It cannot replace
// written, because it makes "acmetm" of "Acme™".
func plain(text string) []string { return plainWords(text, ' ') }

// withoutApostrophes is like plain, but "O'Dwyer" is one word.
func withoutApostrophes(text string) []string { return plainWords(text, dropped) }

// isSimple reports whether all three spellings are the same.
func isSimple(text string) bool { return isASCII(text) && !strings.ContainsAny(text, "'`") }

// joined returns the whole text as one word, without its spaces and signs.
func joined(text string) string {
	if isASCII(text) {
		return strings.Join(written(text), "")
	}
	return strings.Join(plain(text), "")
}

// dropped makes [strings.Map] leave a character out.
const dropped = -1

const apostrophes = "'`´‘’‛′ʹʻʼ＇"

// unaccented spells the Latin letters that Unicode does not decompose into a plain letter and an accent.
var unaccented = strings.NewReplacer(
	"æ", "ae", "ð", "d", "ø", "o", "þ", "th", "đ", "d", "ħ", "h", "ı", "i", "ĸ", "k", "ł", "l", "ŋ", "n", "œ", "oe", "ŧ", "t",
	"ƀ", "b", "ɓ", "b", "ƈ", "c", "ɖ", "d", "ɗ", "d", "ə", "e", "ǝ", "e", "ɛ", "e", "ƒ", "f", "ǥ", "g", "ɠ", "g", "ɣ", "g", "ɨ", "i",
	"ȷ", "j", "ƙ", "k", "ƚ", "l", "ɲ", "n", "ɔ", "o", "ɵ", "o", "ƥ", "p", "ƭ", "t", "ʉ", "u", "ʋ", "v", "ƴ", "y", "ƶ", "z",
)

func plainWords(text string, apostrophe rune) []string {
	text = strings.Map(func(c rune) rune {
		switch {
		case strings.ContainsRune(apostrophes, c):
			return apostrophe
		case unicode.In(c, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point):
			return dropped
		default:
			return c
		}
	}, text)
	// NFKD can bring out capitals, and folding can bring out accents. NFC puts Korean syllables together again.
	text = norm.NFKD.String(withoutCase(norm.NFKD.String(text)))
	text = unaccented.Replace(norm.NFC.String(strings.Map(withoutAccents, text)))

	var spaced strings.Builder
	for _, c := range text {
		if isWordByItself(c) {
			spaced.WriteString(" " + string(c) + " ")
		} else {
			spaced.WriteRune(c)
		}
	}
	return strings.FieldsFunc(spaced.String(), separatesWords)
}

// isWordByItself is true in the scripts that put no spaces between words, or
// between the parts of a name. Any run of their characters then finds a text.
func isWordByItself(c rune) bool {
	const longVowel = 'ー' // Hiragana and katakana share it, so Unicode gives it to neither.
	return c == longVowel || unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// separatesWords keeps spacing marks inside a word, since they are vowels in scripts such as Devanagari.
func separatesWords(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && (c < utf8.RuneSelf || !unicode.Is(unicode.Mc, c))
}

// withoutCase also lowers the text, because folding alone swaps Cherokee's two cases.
func withoutCase(text string) string { return strings.ToLower(cases.Fold().String(text)) }

func withoutAccents(c rune) rune {
	if unicode.Is(unicode.Mn, c) {
		return dropped
	}
	return c
}

// withoutLeadingZeros returns "" unless the word is a number that has some.
func withoutLeadingZeros(word string) string {
	if len(word) < 2 || word[0] != '0' || strings.Trim(word, "0123456789") != "" {
		return ""
	}
	return word[len(word)-max(1, len(strings.TrimLeft(word, "0"))):]
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf })
}
