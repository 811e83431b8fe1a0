// Package input turns a request's JSON into the typed commands of package orders.
// It holds every lenient form, and every check that needs no stored order. Each
// error is a [fault.Faults].
package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"onceward/internal/fault"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

const (
	maxText     = 255
	maxLongText = 5000
)

// A reader collects what is wrong with JSON values, instead of stopping at the first.
type reader struct{ fault.Faults }

// fault is like Add. It works out the pointer only if the fault is kept, as that walks the body.
func (r *reader) fault(v jsondoc.Value, format string, values ...any) {
	if !r.Full() {
		r.Add(v.Pointer(), format, values...)
	}
}

// blank reports whether v is one of the ways to say that there is no value.
// PHP writes an empty object as [].
func blank(v jsondoc.Value) bool {
	switch v.Kind() {
	case jsondoc.Absent, jsondoc.Null:
		return true
	case jsondoc.String:
		return v.Text() == ""
	case jsondoc.Object, jsondoc.Array:
		return v.Len() == 0
	default:
		return false
	}
}

// Has reports whether a body has a value for a member.
func Has(body jsondoc.Value, name string) bool { return !blank(body.Member(name)) }

func (r *reader) unknown(name string, v jsondoc.Value, known []string) {
	if r.Full() {
		return
	}
	fix := "Remove it."
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
		fix = fmt.Sprintf("Letter case matters: write %q.", known[i])
	} else if len(known) > 0 {
		fix = "Remove it, or use one of: " + strings.Join(known, ", ") + "."
	}
	r.fault(v, "%s is not a member that can be sent here. %s", jsondoc.Quote(name), fix)
}

// object reports whether v has members to read.
func (r *reader) object(v jsondoc.Value) bool {
	if v.Kind() != jsondoc.Object && !blank(v) {
		r.fault(v, "Must be a JSON object.")
	}
	return v.Kind() == jsondoc.Object
}

// objectWith is like object, and also refuses the members that are not known.
func (r *reader) objectWith(v jsondoc.Value, known []string) bool {
	for name, member := range v.Members(known...) {
		r.unknown(name, member, known)
	}
	return r.object(v)
}

// required reports whether a member that parent must have is there.
func (r *reader) required(parent jsondoc.Value, name string, member jsondoc.Value, detail string) bool {
	if blank(member) && !r.Full() {
		r.Add(parent.Pointer()+"/"+name, "%s", detail)
	}
	return !blank(member)
}

func (r *reader) text(v jsondoc.Value, limit int) string {
	if v.Kind() == jsondoc.String {
		return r.checked(v, v.Text(), limit)
	}
	if !blank(v) {
		r.fault(v, "Must be a string, in double quotes.")
	}
	return ""
}

// code reads text that other systems often keep as a number, such as a postcode.
func (r *reader) code(v jsondoc.Value) string { return r.checked(v, r.anyCode(v), maxText) }

func (r *reader) anyCode(v jsondoc.Value) string {
	text, isCode := codeOf(v)
	if !isCode && !blank(v) {
		r.fault(v, "Must be a string, in double quotes, or a whole number that is not negative.")
	}
	return text
}

// codeOf returns a string as it is, and a whole number as its digits.
func codeOf(v jsondoc.Value) (string, bool) {
	if v.Kind() == jsondoc.String {
		return v.Text(), true
	}
	if v.Kind() != jsondoc.Number {
		return "", false
	}
	d, ok := jsondoc.ParseDecimal(v.Text())
	if !ok || d.Negative || d.Exponent < 0 || d.Exponent > maxText {
		return "", false
	}
	return cmp.Or(d.Digits, "0") + strings.Repeat("0", int(d.Exponent)), true
}

// checked returns v's text if it can be stored.
func (r *reader) checked(v jsondoc.Value, text string, limit int) string {
	if detail := textFault(text, limit); detail != "" {
		r.fault(v, "%s", detail)
		return ""
	}
	return text
}

// layoutCharacters are the control characters that text may hold. Word writes
// a line break as U+000B, and a page break as U+000C.
const layoutCharacters = "\t\n\v\f\r"

func textFault(text string, limit int) string {
	if length := utf8.RuneCountInString(text); length > limit {
		return fmt.Sprintf("Has %d characters; shorten it to %d or fewer.", length, limit)
	}
	for _, c := range text {
		if unicode.IsControl(c) && !strings.ContainsRune(layoutCharacters, c) {
			return fmt.Sprintf("Holds the control character %U; remove it.", c)
		}
	}
	return ""
}

// ValidText reports whether a customer's ID or e-mail address could be this text.
func ValidText(text string) bool {
	return utf8.ValidString(text) && textFault(text, maxText) == ""
}

// Status reads a status in any letter case, and with white space around it. It may be unknown.
func Status(text string) orders.Status {
	return orders.Status(strings.ToLower(strings.TrimSpace(text)))
}

// wholeNumber reads 2, 2.0, "2" or "2.0". It returns 0 after a fault, whose detail ends with the hint.
func (r *reader) wholeNumber(v jsondoc.Value, least, most int64, hint string) int64 {
	if v.Kind() == jsondoc.Number || v.Kind() == jsondoc.String && isPlainDecimal(v.Text()) {
		if n, ok := jsondoc.ParseWholeNumber(v.Text(), least, most); ok {
			return n
		}
	} else {
		hint = " Write digits only, with no comma or space."
	}
	r.fault(v, "Must be a whole number from %d to %d.%s", least, most, hint)
	return 0
}

// choice reads one of some words, in any letter case. It returns "" if v is blank or wrong.
func (r *reader) choice(v jsondoc.Value, rule string, choices ...string) string {
	if word := strings.ToLower(strings.TrimSpace(v.Text())); slices.Contains(choices, word) {
		return word
	}
	if !blank(v) {
		r.fault(v, "%s", rule)
	}
	return ""
}

func (r *reader) flag(v jsondoc.Value) bool {
	if !blank(v) && v.Kind() != jsondoc.True && v.Kind() != jsondoc.False {
		r.fault(v, "Must be true or false, without quotes.")
	}
	return v.Kind() == jsondoc.True
}

// Only refuses every member but the known ones.
func Only(members jsondoc.Members, known ...string) fault.Faults {
	return readUndated(Request{Members: members}, known...).Faults
}
