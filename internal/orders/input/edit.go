package input

import (
	"strings"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

// Edit reads [orders.Edit].
func Edit(request Request) (orders.Step, error) {
	var r reader
	var edit orders.Edit
	changesSomething := false
	for name, v := range request.Members {
		if readEcho(&edit.Echo, name, v) {
			continue
		}
		changesSomething = true
		if !r.content(&edit, name, v) {
			r.unknown(name, v, contentMembers)
		}
	}
	if !changesSomething {
		r.Add("", "Send at least one member to change: %s.", strings.Join(contentMembers, ", "))
	}
	return orders.Step{Command: edit}, r.Err()
}

var amendMembers = []string{"note", "metadata", "customer", "billingAddress", "shippingAddress"}

// Amend reads [orders.Amend].
func Amend(request Request) (orders.Step, error) {
	var r reader
	var amend orders.Amend
	changesSomething := false
	for name, v := range request.Members {
		changesSomething = true
		if name == "metadata" {
			amend.Metadata = r.metadata(v, 2*orders.MaxMetadata) // Enough to remove every name and add as many.
		} else if !r.detail(&amend.Details, name, v) {
			r.unknown(name, v, amendMembers)
		}
	}
	if !changesSomething {
		r.Add("", "Send at least one member to amend: %s.", strings.Join(amendMembers, ", "))
	}
	return orders.Step{Command: amend}, r.Err()
}

// readEcho reads a member that the server sets, and reports whether it is one.
// It finds no faults: what it cannot read will differ from what is stored.
func readEcho(echo *orders.Echo, name string, v jsondoc.Value) bool {
	var read func()
	switch name {
	case "id", "status", "revision", "createdAt", "updatedAt", "erasedAt":
		read = func() { echo.Texts = append(echo.Texts, orders.EchoedText{Name: name, Text: echoedText(name, v)}) }
	case "paid":
		read = func() { echo.Paid = new(echoedAmount(v)) }
	case "balance":
		read = func() { echo.Balance = new(echoedAmount(v)) }
	case "payments":
		read = func() { echo.Payments = echoedList(v, echoedPayment) }
	case "reversals":
		read = func() { echo.Reversals = echoedList(v, echoedReversal) }
	default:
		return false
	}
	if !blank(v) {
		read()
	}
	return true
}

func echoedText(name string, v jsondoc.Value) string {
	text, isCode := codeOf(v)
	// A client may write the same time with another offset, or without trailing zeros.
	if t, _, err := ParseTime(text); err == nil && strings.HasSuffix(name, "At") {
		return t.String()
	}
	if !isCode {
		return "\x00" // No stored text is like this, so the comparison will fail.
	}
	return text
}

func echoedAmount(v jsondoc.Value) orders.Amount {
	a, err := amountOf(v, orders.TotalDigits+1)
	if err != nil {
		return orders.NewAmount(0, 1) // No currency has this many decimals, so the comparison will fail.
	}
	return a
}

func echoedList[T orders.Payment | orders.Reversal](v jsondoc.Value, read func(jsondoc.Value) T) []T {
	if v.Kind() != jsondoc.Array {
		return make([]T, 1)
	}
	var list []T
	for _, element := range v.Elements() {
		list = append(list, read(element))
		if len(list) > orders.MaxReversals {
			break // No stored list is this long, so the rest need not be read to see that it differs.
		}
	}
	return list
}

func echoedPayment(v jsondoc.Value) orders.Payment {
	number, _ := v.Member("number").WholeNumber(1, orders.MaxQuantity)
	at, _, _ := ParseTime(v.Member("at").Text())
	text := func(name string) string {
		text, _ := codeOf(v.Member(name))
		return text
	}
	return orders.Payment{Number: int(number), Amount: echoedAmount(v.Member("amount")), Method: text("method"), Reference: text("reference"), At: at}
}

func echoedReversal(v jsondoc.Value) orders.Reversal {
	reason, _ := codeOf(v.Member("reason"))
	at, _, _ := ParseTime(v.Member("at").Text())
	return orders.Reversal{Payment: new(echoedPayment(v.Member("payment"))), Reason: reason, At: at}
}
