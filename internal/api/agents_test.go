package api_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"onceward/internal/api"
	"onceward/internal/steps"
	"onceward/internal/testkit"
	"onceward/internal/tokens"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An agent uses the official client. Its transport can lose the next answer.
type agent struct {
	t        *testing.T
	session  *mcp.ClientSession
	token    string
	loseNext atomic.Bool
}

func (a *agent) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+a.token)
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && a.loseNext.Swap(false) {
		return nil, errors.Join(errors.New("the answer is lost"), response.Body.Close())
	}
	return response, err
}

func newAgent(t *testing.T, s server, token string) *agent {
	a := &agent{t: t, token: token}
	var err error
	a.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp", HTTPClient: &http.Client{Transport: a}}, nil)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = a.session.Close() })
	return a
}

type toolResult struct {
	Error, Detail string
	Replayed      bool
	Duplicates    []int
	Orders        []struct{ ID string }
	Order         struct {
		ID, UpdatedAt, Note, Paid, Discount string
		Revision, LineCount                 int
		Customer, ShippingAddress, Metadata map[string]string
		Items                               []struct{ Line int }
		Payments                            []struct{ Reference string }
		Shipments, Returns                  []struct{}
	}
}

// on returns the arguments that name the order as it was read.
func (r toolResult) on() string {
	return fmt.Sprintf(`"id":%q,"expectedRevision":%d,"expectedUpdatedAt":%q`, r.Order.ID, r.Order.Revision, r.Order.UpdatedAt)
}

var wordsOfHTTP = regexp.MustCompile(`(?i)\b(keys?|headers?|routes?|Retry-After)\b|/api/`)

func (a *agent) try(tool string, arguments ...string) (result toolResult, err error) {
	a.t.Helper()
	answer, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage("{" + strings.Join(arguments, ",") + "}")})
	if err != nil {
		return result, err
	}
	testkit.Must(a.t, json.Unmarshal([]byte(answer.Content[0].(*mcp.TextContent).Text), &result))
	testkit.Equal(a.t, "isError", answer.IsError, result.Error != "")
	testkit.Equal(a.t, "words of HTTP in "+result.Detail, wordsOfHTTP.FindString(result.Detail), "")
	return result, nil
}

// call expects an error's code, or "" for a success.
func (a *agent) call(want, tool string, arguments ...string) toolResult {
	a.t.Helper()
	result, err := a.try(tool, arguments...)
	testkit.Equal(a.t, fmt.Sprint(tool, arguments, result.Detail, err), fmt.Sprint(result.Error, err), want+"<nil>")
	return result
}

const hundredMugs = `"status":"confirmed","currency":"GBP","items":[{"sku":"MUG","quantity":100,"unitPrice":"6.50"}]`

func TestAThousandFactsRetriedInEveryWayAreEachRecordedOnce(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	testkit.Together(25, func(order int) bool {
		a := newAgent(t, s, "")
		seen := a.call("", "create_order", fmt.Sprintf(`"id":"%d"`, order), hundredMugs)
		for i := range 40 {
			n := i/4 + 1
			tool := []string{"record_shipment", "record_return", "record_payment", "record_repayment"}[i%4]
			fact := fmt.Sprintf([]string{`"lines":[{"line":1,"quantity":%d}]`, `"refund":%d`, `"amount":%d`, `"amount":"%d.00"`}[i%4], n)
			reference := fmt.Sprintf(`"reference":"r%d"`, n)

			a.loseNext.Store(true)
			_, err := a.try(tool, seen.on(), fact, reference)
			testkit.Equal(t, "the answer was lost", err != nil, true)
			seen = a.call("", tool, reference, fact, seen.on())
			testkit.Equal(t, "both retries are replays", seen.Replayed && a.call("", tool, seen.on(), fact, reference).Replayed, true)
			a.call("possible_duplicate", tool, seen.on(), fact, `"reference":"retry"`)
		}
		testkit.Equal(t, "the movements", fmt.Sprint(len(seen.Order.Shipments), len(seen.Order.Returns), len(seen.Order.Payments)), "10 10 20")
		return true
	})
	s.Stored(25, 25*42)
}

func TestACallIsKnownOnEveryReplicaAndAfterAnErasure(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		a, b := newAgent(t, s, ""), newAgent(t, site.serve(), "")
		created := a.call("", "create_order", `"id":"INV/1 #2","customer":{"name":"Ann"}`, hundredMugs)
		amended := a.call("", "amend_order", created.on(), `"customer":{"phone":"555"}`)
		testkit.Equal(t, "replayed", b.call("", "amend_order", `"customer":{"email":null,"phone":"555"},"note":null,"preview":false`, created.on()).Replayed, true)
		b.call("order_changed", "cancel_order", created.on())

		s.Act(s.Get("/api/orders/INV%2F1%20%232"), "erase", "").Is(200)
		again := b.call("", "amend_order", created.on(), `"customer":{"phone":"555"}`)
		testkit.Equal(t, "a replay shows the order as it is now", fmt.Sprint(again.Replayed, again.Order.Revision, again.Order.Customer), fmt.Sprint(true, amended.Order.Revision+1, map[string]string{}))
	})
}

func TestAModelLosesNothingThatItLeavesOut(t *testing.T) {
	t.Parallel()
	a := newAgent(t, inMemory(t).serve(), "")
	seen := a.call("", "create_order", `"id":"A","currency":"GBP","discount":1,"note":"n","customer":{"name":"Ann","email":"a@example.com"},
		"shippingAddress":{"city":"Leeds"},"metadata":{"a":"1"}`)
	seen = a.call("", "edit_order", seen.on(), `"note":null,"shippingAddress":{"city":null},"customer":{"email":"","phone":"555"},"metadata":{"b":"2"},
		"items":[{"line":1,"sku":"A","quantity":1,"unitPrice":5}]`)
	state := func() string {
		return fmt.Sprint(seen.Order.Note, seen.Order.Customer, seen.Order.ShippingAddress, seen.Order.Metadata, seen.Order.Discount)
	}
	testkit.Equal(t, "after an edit", state(), "nmap[name:Ann phone:555] map[city:Leeds] map[a:1 b:2]1.00")
	seen = a.call("", "amend_order", a.call("", "confirm_order", seen.on()).on(), `"note":"","customer":{},"metadata":{}`)
	seen = a.call("", "adjust_order", seen.on(), `"shippingAddress":{},"discount":""`)
	testkit.Equal(t, "after clearing", state(), "map[] map[] map[]0.00")

	long := a.call("", "create_order", `"id":"LONG","currency":"GBP","items":[`+strings.Repeat(`{"sku":"A","quantity":1,"unitPrice":1},`, 50)+`{"sku":"B","quantity":1,"unitPrice":1}]`)
	testkit.Equal(t, "the lines", fmt.Sprint(len(long.Order.Items), long.Order.LineCount, a.call("", "get_order", `"id":"LONG","fromLine":51`).Order.Items), "50 51 [{51}]")
	a.call("invalid_request", "edit_order", long.on(), `"items":[]`)
}

func TestAModelsRefusalsComeInTheirOrder(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	a := newAgent(t, s, "")
	created := a.call("", "create_order", `"id":"A"`, hundredMugs)
	seen := a.call("", "record_payment", created.on(), `"amount":5,"reference":9007199254740993`)
	testkit.Equal(t, "a large number", seen.Order.Payments[0].Reference, "9007199254740993")
	a.call("order_changed", "record_payment", created.on(), `"amount":5,"reference":"b"`)
	seen = a.call("", "record_payment", seen.on(), `"amount":5,"reference":"b","inAdditionTo":[1]`)
	testkit.Equal(t, "the duplicates", fmt.Sprint(a.call("possible_duplicate", "record_payment", seen.on(), `"amount":5,"reference":"c","inAdditionTo":[1]`).Duplicates), "[1 2]")
	a.call("possible_duplicate", "adjust_order", seen.on(), `"add":[{"sku":"MUG","quantity":100,"unitPrice":6.5}]`)
	a.call("reference_reused", "record_payment", seen.on(), `"amount":6,"reference":"b"`)

	seen = a.call("", "reverse_payment", seen.on(), `"number":2`)
	testkit.Equal(t, "it names again", strings.Contains(a.call("reference_exists", "record_payment", seen.on(), `"amount":5,"reference":"b"`).Detail, `"again"`), true)
	a.call("", "cancel_order", seen.on(), `"preview":true`)
	for tool, arguments := range map[string]string{
		"create_order": hundredMugs, "record_payment": seen.on() + `,"amount":1`, "cancel_order": `"id":"A","expectedRevision":5`,
		"reopen_order": seen.on() + `,"requestId":"mine"`, "fulfill_order": seen.on() + `,"preview":"yes"`, "list_orders": `"limit":101`, "list_events": `"wait":5`,
	} {
		a.call("invalid_request", tool, arguments)
	}
	a.call("order_exists", "create_order", `"id":"A","currency":"EUR"`)
	s.store.tap("Commit", func() error { return errors.New("down") })
	a.call("unavailable", "cancel_order", seen.on())
	s.Stored(1, 5)
}

func TestATokenSeesItsOwnToolsInPlainSchemas(t *testing.T) {
	t.Parallel()
	s, made := serveWithTokens(inMemory(t), []tokens.Caller{writer("shop"), {Owner: "shop", Scopes: tokens.Read}, {Owner: "shop", Scopes: tokens.Read | tokens.Ship}})
	for i, want := range []int{4 + 1 + len(steps.All) - 1, 4, 4 + 6} { // All but erase.
		listed, err := newAgent(t, s, made[i]).session.ListTools(t.Context(), nil)
		testkit.Must(t, err)
		text, _ := json.Marshal(listed)
		testkit.Equal(t, "tools", len(listed.Tools), want)
		testkit.Equal(t, fmt.Sprint(len(text), " bytes are under 40 kB"), len(text) < 40_000, true)
		testkit.Equal(t, "what hosts refuse", string(regexp.MustCompile(`"\$ref"|"(one|any|all)Of"|"type":(\[|"")|"public"|erase_`).Find(text)), "")
		for _, tool := range listed.Tools {
			reads := strings.Contains("list get ledger", strings.Split(tool.Name, "_")[0])
			testkit.Equal(t, tool.Name+"'s hints", [2]bool{tool.Annotations.ReadOnlyHint, tool.Annotations.IdempotentHint}, [2]bool{reads, !reads})
		}
	}
	created := newAgent(t, s, made[0]).call("", "create_order", `"id":"A"`, hundredMugs)
	newAgent(t, s, made[2]).call("forbidden", "record_return", created.on(), `"refund":1,"reference":"r"`)
	_, err := newAgent(t, s, made[1]).try("cancel_order", created.on())
	testkit.Equal(t, "a reader can cancel", err == nil, false)
}

func TestACallTakesOneSlotAndShowsWithoutItsArguments(t *testing.T) {
	t.Parallel()
	s, made := serveWithTokens(inMemory(t), []tokens.Caller{{Owner: "shop", Name: "helper", Scopes: tokens.All}, writer("other")}, func(c *api.Config) { c.Limits.InFlight = 2 })
	c := s.As(made[0]).With("Accept", "application/json, text/event-stream")
	large := `"items":[` + strings.Repeat(`{"sku":"Quenneville","quantity":1,"unitPrice":1},`, 3000) + `{"sku":"B","quantity":1,"unitPrice":1}]`
	c.Do("POST", "/mcp", "", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create_order","arguments":{"id":"Quenneville","currency":"GBP",`+large+`}}}`).
		Has("result/structuredContent/order/lineCount", "3001")
	s.log.lineWith(t, `"actor":"helper","tool":"create_order"`)
	testkit.Equal(t, "an argument is in the log", strings.Contains(s.log.String(), "Quenneville"), false)

	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	s.Do("POST", "/mcp", "", ping).Refused(401, "unauthorized")
	c.With("Origin", "https://example.com").Do("POST", "/mcp", "", ping).Refused(403, "forbidden")
	c.Do("POST", "/mcp", "", "["+ping+"]").Refused(422, "invalid_request")
	c.Do("POST", "/mcp", "", ping+strings.Repeat(" ", 2<<20)).Refused(413, "body_too_large")
	c.With("Mcp-Protocol-Version", "2026-07-28").With("Mcp-Method", "subscriptions/listen").Do("POST", "/mcp", "", `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen",
		"params":{"notifications":{"toolsListChanged":true},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)
	c.Do("POST", "/mcp", "", ping).Is(200) // Nothing has kept the slot.

	open := inMemory(t).serve()
	newAgent(t, open, "").call("order_not_found", "get_order", `"id":"A"`)
	open.reports(`onceward_tool_calls_total{result="order_not_found",tool="get_order"} 1`)
}
