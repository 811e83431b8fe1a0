package orders

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"onceward/internal/jsondoc"
)

const (
	maxText     = 255
	maxLongText = 5000
)

// A reader turns JSON values into an order's, and collects what is wrong with
// them instead of stopping at the first.
type reader struct {
	faults []Fault

	// Totals that the caller sent, to be checked once the order is priced.
	statedSubtotal, statedTotal jsondoc.Value
	statedItemTotals            map[int]jsondoc.Value
	// sumUnknown keeps one wrong amount from also being reported as a wrong total.
	sumUnknown bool
}

func (r *reader) err() error {
	if len(r.faults) == 0 {
		return nil
	}
	return &FaultError{ErrInvalid, r.faults}
}

func (r *reader) full() bool { return len(r.faults) == MaxFaults }

func (r *reader) faultAt(pointer, detail string) {
	if !r.full() {
		r.faults = append(r.faults, Fault{pointer, detail})
	}
}

func (r *reader) fault(v jsondoc.Value, detail string) {
	if !r.full() {
		r.faultAt(v.Pointer(), detail)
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

func (r *reader) unknown(name string, v jsondoc.Value, known []string) {
	if r.full() {
		return
	}
	fix := "Remove it."
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
		fix = fmt.Sprintf("Letter case matters: write %q.", known[i])
	} else if len(known) > 0 {
		fix = "Remove it, or use one of: " + strings.Join(known, ", ") + "."
	}
	r.fault(v, fmt.Sprintf("%s is not a member that can be sent here. %s", jsondoc.Quote(name), fix))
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
	if blank(member) && !r.full() {
		r.faultAt(parent.Pointer()+"/"+name, detail)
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
func (r *reader) code(v jsondoc.Value) string {
	text, isCode := codeOf(v)
	if !isCode && !blank(v) {
		r.fault(v, "Must be a string, in double quotes, or a whole number that is not negative.")
	}
	return r.checked(v, text, maxText)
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
		r.fault(v, detail)
		return ""
	}
	return text
}

func textFault(text string, limit int) string {
	if length := utf8.RuneCountInString(text); length > limit {
		return fmt.Sprintf("Has %d characters; shorten it to %d or fewer.", length, limit)
	}
	for _, c := range text {
		if unicode.IsControl(c) && c != '\t' && c != '\r' && c != '\n' {
			return fmt.Sprintf("Holds the control character %U; remove it.", c)
		}
	}
	return ""
}

// ValidText reports whether a customer's ID or e-mail address could be this text.
func ValidText(text string) bool {
	return utf8.ValidString(text) && textFault(text, maxText) == ""
}

// wholeNumber reads 2, 2.0, "2" or "2.0". It returns 0 after a fault, whose detail ends with the hint.
func (r *reader) wholeNumber(v jsondoc.Value, most int64, hint string) int64 {
	if v.Kind() == jsondoc.Number || v.Kind() == jsondoc.String && isPlainDecimal(v.Text()) {
		if n, ok := jsondoc.ParseWholeNumber(v.Text(), 1, most); ok {
			return n
		}
	} else {
		hint = " Write digits only, with no comma or space."
	}
	r.fault(v, fmt.Sprintf("Must be a whole number from 1 to %d.%s", most, hint))
	return 0
}

func (r *reader) optionalTime(v jsondoc.Value) *Time {
	if blank(v) {
		return nil
	}
	t, _, err := ParseTime(v.Text())
	if err != nil {
		r.fault(v, TimeRule)
	}
	return &t
}

func amountOf(v jsondoc.Value, wholeDigits int) (Amount, error) {
	switch v.Kind() {
	case jsondoc.Number:
		return amountOfNumber(v.Text(), wholeDigits)
	case jsondoc.String:
		return parseAmount(v.Text(), wholeDigits)
	default:
		return Amount{}, errNotDecimal
	}
}

const amountRule = `Write an amount as digits with at most one point, such as "2.55": no comma, space or currency sign.`

func (r *reader) amount(v jsondoc.Value) (Amount, bool) {
	a, err := amountOf(v, inputDigits)
	switch {
	case errors.Is(err, errNotDecimal):
		r.fault(v, amountRule)
	case errors.Is(err, errTooFine):
		r.fault(v, fmt.Sprintf("Has more than %d decimals; round it.", maxDecimals))
	case a.negative() || v.Kind() == jsondoc.String && v.Text()[0] == '-':
		r.fault(v, "Must not be negative. To take money off an order, use discount.")
	case errors.Is(err, errTooLarge):
		r.fault(v, fmt.Sprintf("Must be from 0 to below 10^%d.", inputDigits))
	default:
		return a, true
	}
	r.sumUnknown = true
	return Amount{}, false
}

func (r *reader) optionalAmount(v jsondoc.Value) *Amount {
	if blank(v) {
		return nil
	}
	if a, ok := r.amount(v); ok {
		return &a
	}
	return nil
}

// stated keeps a total that was sent as a check, to compare once the order is priced.
func (r *reader) stated(v jsondoc.Value) jsondoc.Value {
	if blank(v) {
		return jsondoc.Value{}
	}
	switch _, err := amountOf(v, totalDigits); {
	case errors.Is(err, errNotDecimal):
		r.fault(v, amountRule)
	case errors.Is(err, errTooLarge):
		r.fault(v, fmt.Sprintf("Must be below 10^%d.", totalDigits))
	default:
		return v
	}
	return jsondoc.Value{}
}
