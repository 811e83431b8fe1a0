package orders

import (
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

	statedTotal      jsondoc.Value
	statedItemTotals map[int]jsondoc.Value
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
func blank(v jsondoc.Value) bool {
	switch v.Kind() {
	case jsondoc.Absent, jsondoc.Null:
		return true
	case jsondoc.String:
		return v.Text() == ""
	case jsondoc.Object:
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

func (r *reader) text(v jsondoc.Value, limit int) string {
	if v.Kind() != jsondoc.String {
		if !blank(v) {
			r.fault(v, "Must be a string, in double quotes.")
		}
		return ""
	}
	text := v.Text()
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

// ValidCustomerID reports whether a customer could have this ID.
func ValidCustomerID(id string) bool {
	return utf8.ValidString(id) && textFault(id, maxText) == ""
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
