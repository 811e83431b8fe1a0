package faulttest

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/go-json-experiment/json"
)

const (
	actors    = 3
	stepsEach = 6
)

// A story is a few actors working on one order at once. Stories share nothing,
// so each history is checked by itself.
type story struct {
	caller
	id     string
	copies sync.WaitGroup

	mu      sync.Mutex
	history []porcupine.Operation
	inDoubt map[request]int // Where in the history an attempt of unknown outcome stands.
}

func (c caller) tell(number uint64) {
	s := &story{caller: c, id: fmt.Sprint("order-", number), inDoubt: map[request]int{}}
	random := rand.New(rand.NewPCG(*seed, number))
	var acting sync.WaitGroup
	for actor := range actors {
		random := fork(random)
		acting.Go(func() {
			for step := range stepsEach {
				s.act(random, actor*stepsEach+step)
			}
		})
	}
	acting.Wait()
	s.copies.Wait()

	// A refusal does not stop a copy that is still on its way; a void does.
	for _, r := range slices.Collect(maps.Keys(s.inDoubt)) {
		if !c.told.has(s.key(r)) {
			s.persist(random, request{action: "void", key: r.key})
		}
	}
	s.persist(random, request{action: "get"})
	s.check()
}

func fork(random *rand.Rand) *rand.Rand { return rand.New(rand.NewPCG(random.Uint64(), 0)) }

// act reviews the order, forms one intention, and sees it through.
func (s *story) act(random *rand.Rand, key int) {
	defer s.operations.Add(1)
	seen := s.persist(random, request{action: "get"}).Order
	choices := map[string][]string{
		"":          {"create"},
		"draft":     {"edit", "edit", "amend", "confirm", "confirm", "confirm", "confirm", "cancel", "create-unnamed", "pay", "erase"},
		"confirmed": {"pay", "pay", "adjust", reversal, "erase", "ship", "ship", "ship", "ship", "return", "amend", "fulfill", "cancel", "edit", "create-unnamed"},
		"fulfilled": {"pay", "pay", "adjust", reversal, "erase", "return", "return", "amend", "create-unnamed", "cancel"},
		"cancelled": {"pay", reversal, "erase", "return", "amend", "create-unnamed", "create"},
	}[seen.Status]
	if seen.Status != "" {
		choices = append(choices, wholeList, wholeList, refusedList)
	}
	r := request{choices[random.IntN(len(choices))], key, seen.Revision}
	if r.action == "pay" {
		r.revision = random.IntN(references)
	}
	void := request{action: "void", key: key}

	switch random.IntN(12) {
	case 0, 1:
		s.sendCopy(random, r, 0)
	case 2:
		s.sendCopy(random, r, 50*time.Millisecond)
	case 3:
		s.loseAnswer(random, r)
	case 4:
		s.loseAnswer(random, r)
		r = void
	case 5:
		s.sendCopy(random, r, 3*time.Millisecond)
		r = void
	}
	if a := s.persist(random, r); a.Error == "" && random.IntN(10) == 0 {
		s.persist(random, request{"cancel", key, 99}) // Its key is recorded, so this is reuse.
	}
}

func (s *story) sendCopy(random *rand.Rand, r request, within time.Duration) {
	s.duplicates.Add(1)
	random = fork(random)
	s.copies.Go(func() {
		time.Sleep(time.Duration(random.Int64N(int64(within) + 1)))
		s.attempt(random, r, false)
	})
}

func (s *story) loseAnswer(random *rand.Rand, r request) {
	s.droppedAnswers.Add(1)
	s.attempt(random, r, true)
}

func (s *story) persist(random *rand.Rand, r request) answer {
	return s.retry(random, s.message(r), func() answer { return s.attempt(random, r, false) })
}

func (s *story) key(r request) string { return fmt.Sprint(s.id, ":", r.key) }

func (s *story) message(r request) message {
	const contents = `"currency":"GBP","items":[{"sku":"MUG","quantity":2,"unitPrice":"6.50"}]`
	path := "/api/orders/" + s.id
	switch r.action {
	case "get":
		return message{http.MethodGet, path, "", ""}
	case "void":
		return message{http.MethodPost, "/api/requests/" + s.key(r) + "/void", "", ""}
	case "create":
		return message{http.MethodPost, "/api/orders", s.key(r), fmt.Sprintf(`{"id":%q,%s}`, s.id, contents)}
	case "create-unnamed":
		return message{http.MethodPost, "/api/orders", s.key(r), "{" + contents + "}"}
	case "edit":
		return message{http.MethodPatch, path, s.key(r), fmt.Sprintf(`{"expectedRevision":%d,"note":"%d"}`, r.revision, r.key)}
	case "amend":
		return message{http.MethodPost, path + "/amend", s.key(r), fmt.Sprintf(`{"expectedRevision":%d,"metadata":{"%d":true}}`, r.revision, r.key)}
	case "pay":
		return message{http.MethodPost, path + "/pay", s.key(r), fmt.Sprintf(`{"amount":1,"reference":%d}`, r.revision)}
	case wholeList, refusedList:
		third := map[string]string{wholeList: `"amend","note":"done"`, refusedList: `"returns/999/reverse"`}[r.action]
		return message{http.MethodPost, path + "/steps", s.key(r),
			fmt.Sprintf(`{"expectedRevision":%d,"steps":[{"step":"amend","note":"begun"},{"step":"pay","amount":1},{"step":%s}]}`, r.revision, third)}
	case "adjust":
		return message{http.MethodPost, path + "/adjust", s.key(r), fmt.Sprintf(`{"expectedRevision":%d,"lines":[{"line":1,"quantity":%d}]}`, r.revision, adjusted)}
	case "ship", "return":
		return message{http.MethodPost, path + "/" + r.action, s.key(r), fmt.Sprintf(`{"expectedRevision":%d,"lines":[{"line":1,"quantity":1}]}`, r.revision)}
	default:
		return message{http.MethodPost, path + "/" + r.action, s.key(r), fmt.Sprintf(`{"expectedRevision":%d}`, r.revision)}
	}
}

// attempt sends a request once, and writes down what came of it.
func (s *story) attempt(random *rand.Rand, r request, hangUp bool) answer {
	operation := porcupine.Operation{ClientId: r.key, Input: r, Call: s.clock.Add(1)}
	a := s.send(random, s.message(r), hangUp)
	operation.Output, operation.Return = s.resultOf(r, a), s.clock.Add(1)

	s.mu.Lock()
	defer s.mu.Unlock()
	switch earlier, doubted := s.inDoubt[r]; {
	case a.final() && operation.Call < s.failoverEnd.Load() && (r.action == "get" || slices.Contains([]string{"order_changed", "invalid_request", "movement_not_found"}, a.Error)):
		// These may show a change that the failover loses, and promise nothing.
	case a.final():
		s.history = append(s.history, operation)
	case r.action == "get" || a.Error == "request_in_progress": // These change nothing.
	case doubted: // At most one copy takes effect, so the earliest stands for all.
		s.history[earlier].Call = min(s.history[earlier].Call, operation.Call)
	default:
		operation.Output, operation.Return = result{outcome: unknown}, math.MaxInt64
		s.inDoubt[r], s.history = len(s.history), append(s.history, operation)
	}
	return a
}

func (s *story) resultOf(r request, a answer) result {
	outcome := a.Error
	switch {
	case a.Error == "request_completed":
		body := a.Request.Response.Body
		_ = json.Unmarshal(body, &a) // The model refuses a missing order.
		s.told.acknowledge(s.key(r), a.Order.storedOrder, body)
	case a.Error != "" || a.lost:
	case r.action == "get" || r.action == "void":
		outcome = "ok"
	default:
		s.told.acknowledge(s.key(r), a.Order.storedOrder, a.body)
		if outcome = "executed"; a.header.Get("Idempotent-Replayed") != "" {
			outcome = "replayed"
		}
	}
	return result{outcome, order{a.Order.Revision, a.Order.Status, len(a.Order.Shipments), len(a.Order.Returns), len(a.Order.Payments)}}
}

func (s *story) check() {
	if s.t.Failed() || porcupine.CheckOperations(model, s.history) {
		return
	}
	_, info := porcupine.CheckOperationsVerbose(model, s.history, 0)
	picture := filepath.Join(os.TempDir(), fmt.Sprintf("onceward-faults-%d-%s.html", *seed, s.id))
	s.t.Errorf("no sequence explains the history of %s; see %s (%v)", s.id, picture, porcupine.VisualizePath(model, info, picture))
}
