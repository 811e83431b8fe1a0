package faulttest

import (
	"fmt"
	"testing"

	"github.com/anishathalye/porcupine"

	"onceward/internal/testkit"
)

// The model is one order and the keys used on it, served one request at a time.

type request struct {
	action   string // get, void, create, create-unnamed, or a step.
	key      int
	revision int // The expected one. A payment has none, and this is its reference.
}

type order struct {
	revision                     int // 0 if there is none.
	status                       string
	shipments, returns, payments int
}

const (
	// The order's one line has this quantity at first, and the other after an adjustment.
	ordered, adjusted = 2, 3
	references        = 3
)

type result struct {
	outcome string // ok, executed, replayed, unknown, or an error's code.
	order   order
}

const unknown = "unknown"

type record struct {
	voided  bool
	request request
	answer  order
}

type state struct {
	order              order
	wasConfirmed       bool
	quantity, shipped  int // Those in shipments.
	paid               [references]bool
	hasHadPayment      bool
	firstPaymentStands bool
	keys               [actors * stepsEach]record
}

// step returns the state after a step, or the code of its refusal.
func (s state) step(r request) (next state, refusal string) {
	next, action := s, r.action
	next.order.revision++
	draft, confirmed, fulfilled := s.order.status == "draft", s.order.status == "confirmed", s.order.status == "fulfilled"
	returnable := s.shipped
	if fulfilled {
		returnable = s.quantity
	}
	switch {
	case action == "amend", action == "erase", action == "edit" && draft:
	case action == "confirm" && draft:
		next.order.status, next.wasConfirmed = "confirmed", true
	case action == "cancel" && (draft || confirmed):
		next.order.status = "cancelled"
	case action == "fulfill" && confirmed:
		next.order.status = "fulfilled"
	case action == "ship" && confirmed:
		next.order.shipments++
		if next.shipped++; next.shipped == s.quantity {
			next.order.revision, next.order.status = next.order.revision+1, "fulfilled"
		}
	case action == "adjust" && (confirmed || fulfilled):
		next.quantity = adjusted
		if fulfilled && s.quantity < adjusted {
			next.order.revision, next.order.status = next.order.revision+1, "confirmed"
			next.shipped, next.order.shipments = s.quantity, s.order.shipments+min(1, s.quantity-s.shipped)
		}
	case action == "return" && s.order.returns < returnable:
		next.order.returns++
	case action == "return" && s.wasConfirmed:
		return state{}, "invalid_request"
	case action == "pay":
		next.addPayment()
		next.paid[r.revision] = true
	case action == wholeList:
		next.addPayment()
		next.order.revision += 2
	case action == refusedList:
		return state{}, "movement_not_found"
	case action == reversal && s.firstPaymentStands:
		next.order.payments, next.firstPaymentStands = s.order.payments-1, false
	case action == reversal:
		return state{}, "movement_not_found"
	default:
		return s, "order_changed"
	}
	return next, ""
}

func (s *state) addPayment() {
	s.order.payments++
	s.firstPaymentStands, s.hasHadPayment = s.firstPaymentStands || !s.hasHadPayment, true
}

const (
	reversal = "payments/1/reverse"
	// Both lists amend, pay, and take a third step. In refusedList that one fails.
	wholeList, refusedList = "whole list", "refused list"
)

func (s state) serve(r request) (state, result) {
	recorded := &s.keys[r.key]
	completed := recorded.answer.revision != 0
	switch {
	case r.action == "get" && s.order.revision == 0:
		return s, result{outcome: "order_not_found"}
	case r.action == "get":
		return s, result{"ok", s.order}
	case r.action == "void" && completed:
		return s, result{"request_completed", recorded.answer}
	case r.action == "void":
		recorded.voided = true
		return s, result{outcome: "ok"}
	case recorded.voided:
		return s, result{outcome: "request_voided"}
	case completed && recorded.request != r:
		return s, result{outcome: "request_key_reused"}
	case completed:
		return s, result{"replayed", recorded.answer}
	}

	answer := order{revision: 1, status: "draft"}
	switch next, refusal := s.step(r); {
	case r.action == "create-unnamed": // Another order, which only its key keeps from being made twice.
	case r.action == "create" && s.order.revision != 0:
		return s, result{"order_exists", s.order}
	case r.action == "create":
		s.order, s.quantity = answer, ordered
	case s.order.revision == 0:
		return s, result{outcome: "order_not_found"}
	case r.action == "pay" && s.paid[r.revision]:
		return s, result{"reference_exists", s.order}
	case r.action != "pay" && s.order.revision != r.revision:
		return s, result{"order_changed", s.order}
	case refusal != "":
		return s, result{refusal, next.order}
	default:
		s, answer = next, next.order
	}
	s.keys[r.key] = record{request: r, answer: answer}
	return s, result{"executed", answer}
}

// An attempt of unknown outcome never returns, so it may take effect at any
// later time, or after all else, which is as good as never.
var model = porcupine.Model{
	Init: func() any { return state{} },
	Step: func(before, input, output any) (bool, any) {
		after, want := before.(state).serve(input.(request))
		return output == want || output.(result).outcome == unknown, after
	},
	DescribeOperation: func(input, output any) string { return fmt.Sprintf("%v: %v", input, output) },
	DescribeState:     func(s any) string { return fmt.Sprint(s.(state).order) },
}

func TestTheModelTellsRightFromWrong(t *testing.T) {
	create, confirm := request{action: "create"}, request{"confirm", 1, 1}
	created, confirmed := result{"executed", order{1, "draft", 0, 0, 0}}, result{"executed", order{2, "confirmed", 0, 0, 0}}
	type step struct {
		request
		result
	}
	for name, c := range map[string]struct {
		legal bool
		steps []step
	}{
		"a replay":                      {true, []step{{confirm, confirmed}, {confirm, result{"replayed", confirmed.order}}}},
		"a second effect":               {false, []step{{request{"create-unnamed", 1, 0}, created}, {request{"create-unnamed", 1, 0}, created}}},
		"a conflict with its own self":  {false, []step{{confirm, confirmed}, {confirm, result{"order_changed", confirmed.order}}}},
		"two winners of a revision":     {false, []step{{confirm, confirmed}, {request{"confirm", 2, 1}, confirmed}}},
		"an effect after a void":        {false, []step{{request{"void", 1, 0}, result{outcome: "ok"}}, {confirm, confirmed}}},
		"a return before a shipment":    {false, []step{{confirm, confirmed}, {request{"return", 2, 2}, result{"executed", order{3, "confirmed", 0, 1, 0}}}}},
		"a fact that is recorded twice": {false, []step{{request{"pay", 1, 0}, result{"executed", order{2, "draft", 0, 0, 1}}}, {request{"pay", 2, 0}, result{"executed", order{3, "draft", 0, 0, 2}}}}},
		"a fact that is done and lost":  {false, []step{{request{"pay", 1, 0}, result{"reference_exists", order{2, "draft", 0, 0, 1}}}}},
		"half of a list":                {false, []step{{request{wholeList, 1, 1}, result{unknown, order{}}}, {request{action: "get"}, result{"ok", order{3, "draft", 0, 0, 1}}}}},
		"an acknowledged write is lost": {false, []step{{confirm, confirmed}, {request{action: "get"}, result{"ok", created.order}}}},
	} {
		var history []porcupine.Operation
		for i, s := range append([]step{{create, created}}, c.steps...) {
			history = append(history, porcupine.Operation{Input: s.request, Output: s.result, Call: int64(2 * i), Return: int64(2*i + 1)})
		}
		testkit.Equal(t, name+" is legal", porcupine.CheckOperations(model, history), c.legal)
	}
}
