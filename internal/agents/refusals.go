package agents

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/fault"
	"onceward/internal/orders"
	"onceward/internal/web"
)

const possibleDuplicate = "possible_duplicate"

// A refusal is the members of the API's problem that mean something to a model.
type refusal struct {
	Code          string         `json:"error"`
	Detail        string         `json:"detail"`
	Retryable     bool           `json:"retryable"`
	CorrelationID string         `json:"correlationId"`
	Cause         orders.Cause   `json:"cause,omitzero"`
	Errors        fault.Faults   `json:"errors,omitzero"`
	Order         jsontext.Value `json:"order,omitzero"`
	ResumeCursor  string         `json:"resumeCursor,omitzero"`
	// Duplicates are the numbers of the movements, or of the lines, that a call resembles.
	Duplicates []int `json:"duplicates,omitzero"`
}

func invalid(faults fault.Faults) *refusal {
	return &refusal{Code: "invalid_request", Detail: faults.Error(), Errors: faults}
}

// invalidAt refuses one argument. Its detail is formatted as by [fmt.Sprintf].
func invalidAt(pointer, format string, values ...any) *refusal {
	return invalid(fault.In(fault.New(pointer, format, values...)))
}

func (r *refusal) is(code string) bool { return r != nil && r.Code == code }

// comesFirst reports whether the API's refusal goes before a tool's own objection.
func (r *refusal) comesFirst() bool {
	return r.is("reference_exists") || r.is("reference_reused") || r.is("order_changed") || r != nil && r.Retryable
}

const sameCallAgain = "Wait a second, then make exactly the same call again. It takes effect at most once. Do not change any argument."

// details replace those of the API's that speak of keys, headers or routes.
var details = map[string]string{
	"unavailable":         "The server is busy, or its store did not answer, so it is not known whether this took effect. " + sameCallAgain,
	"internal_error":      "The server has a bug. " + sameCallAgain,
	"request_in_progress": "The same call is still running. " + sameCallAgain,
	"request_voided":      "Someone has ruled this very call out, so it will never take effect. Ask a person.",
	"forbidden":           "You are not allowed to do this. A refund, and its reversal, need the scope write or pay. Ask a person.",
	"order_exists":        "An order has this id already, and it is in order. If it is the one that you meant, go on with it. Use another id only for a really different order.",
	"order_not_found":     "There is no order with this id. Letter case matters. Find it with list_orders.",
	"reference_exists": "This was recorded, and someone then reversed it as a mistake, so it does not count. " +
		`Only if it should count after all, call again with "again": true and the order's present revision and updatedAt.`,
	"reference_reused": "The order has this reference with another amount or other lines. Do not invent a new reference. " +
		"If what is recorded is wrong, reverse it first. If this is really something else, use the reference that its own system gave it.",
}

const staleDetail = "The order has changed since you read it, so nothing was done. It is in order as it is now. " +
	"Check whether what you meant to do is there already. If it is still needed, call again with that order's revision and updatedAt."

// answers name the tools for the steps that a question speaks of.
var answers = map[fault.Code]string{
	orders.RefundUnassigned: "The tools for that are adjust_order, cancel_order and record_repayment. If you do not know what the refund is for, ask a person.",
	orders.RefundMayOverlap: "The tools for that are reverse_return and record_return. If you do not know what the refund was for, ask a person.",
	orders.TaxAboveRate:     "The tool for a payment is record_payment.",
	orders.CountryChanges:   "The tools for that are adjust_order and reopen_order.",
}

func (r *refusal) forModel(c *call) *refusal {
	r.CorrelationID, r.Detail = web.CorrelationID(c.request), cmp.Or(details[r.Code], r.Detail)
	switch {
	case r.Cause == orders.StaleRevision:
		r.Detail = staleDetail
	case r.Code == possibleDuplicate:
		numbers := strings.ReplaceAll(fmt.Sprint(r.Duplicates), " ", ", ")
		r.Detail = fmt.Sprintf("Nothing was done, because the order has the same already, as the %s with the numbers %s. An earlier call of yours may have taken effect. "+
			`If so, you are done. Only if this is really a further one, call again with "inAdditionTo": %[2]s.`, c.tool.resembled, numbers)
	}
	for i, f := range r.Errors {
		if answer := answers[f.Code]; answer != "" {
			r.Errors[i].Detail += " " + answer
			r.Detail = r.Errors.Error()
		}
	}
	if r.Order != nil {
		r.Order = shown(r.Order, 1)
	}
	return r
}
