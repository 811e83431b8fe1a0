package faulttest

import (
	"fmt"
	"testing"

	"github.com/anishathalye/porcupine"

	"onceward/internal/testkit"
)

// The model is one order and the keys used on it, served one request at a time.

type request struct {
	action   string // get, void, create, create-unnamed, edit, confirm, fulfill or cancel.
	key      int
	revision int // The expected one.
}

type order struct {
	revision int // 0 if there is none.
	status   string
}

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
	order order
	keys  [actors * stepsEach]record
}

var nextStatus = map[[2]string]string{
	{"draft", "edit"}: "draft", {"draft", "confirm"}: "confirmed", {"draft", "cancel"}: "cancelled",
	{"confirmed", "fulfill"}: "fulfilled", {"confirmed", "cancel"}: "cancelled",
}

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

	answer := order{1, "draft"}
	switch status := nextStatus[[2]string{s.order.status, r.action}]; {
	case r.action == "create-unnamed": // Another order, which only its key keeps from being made twice.
	case r.action == "create" && s.order.revision != 0:
		return s, result{"order_exists", s.order}
	case r.action == "create":
		s.order = answer
	case s.order.revision == 0:
		return s, result{outcome: "order_not_found"}
	case s.order.revision != r.revision || status == "":
		return s, result{"order_changed", s.order}
	default:
		answer = order{r.revision + 1, status}
		s.order = answer
	}
	*recorded = record{request: r, answer: answer}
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
	created, confirmed := result{"executed", order{1, "draft"}}, result{"executed", order{2, "confirmed"}}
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
		"an acknowledged write is lost": {false, []step{{confirm, confirmed}, {request{action: "get"}, result{"ok", created.order}}}},
	} {
		var history []porcupine.Operation
		for i, s := range append([]step{{create, created}}, c.steps...) {
			history = append(history, porcupine.Operation{Input: s.request, Output: s.result, Call: int64(2 * i), Return: int64(2*i + 1)})
		}
		testkit.Equal(t, name+" is legal", porcupine.CheckOperations(model, history), c.legal)
	}
}
