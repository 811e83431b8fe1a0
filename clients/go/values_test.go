package onceward_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	onceward "onceward/clients/go"
)

func TestAValueThatWouldChangeIsRefusedWithItsPlaceAndNothingIsSent(t *testing.T) {
	n, ctx := newNetwork(t), t.Context()
	order, latin1 := must(n.direct.Create(ctx, mugs())), "Caf\xe9"
	second := func(_ any, err error) error { return err }
	for place, err := range map[string]error{
		"/items/0/sku":       second(n.shop.Create(ctx, onceward.NewOrder{Items: &onceward.ItemsInput{{SKU: latin1}}})),
		"/metadata/a":        second(n.shop.Amend(ctx, order, onceward.Amendment{Metadata: &map[string]string{"a": latin1}})),
		"/reference":         second(n.shop.Steps(ctx, order, []onceward.ListedStep{onceward.PayStep(onceward.NewPayment{Reference: &latin1})})),
		"not UTF-8":          second(n.shop.CreateFromJSON(ctx, []byte(`{"note":"`+latin1+`"}`))),
		"/amount":            second(n.shop.StepFromJSON(ctx, "pay", order, []byte(`{"amount":1,"amount":2}`))),
		"/expectedRevision":  second(n.shop.Confirm(ctx, order, onceward.Step{ExpectedRevision: 7})),
		"/expectedUpdatedAt": second(n.shop.Confirm(ctx, order, onceward.Step{ExpectedUpdatedAt: new("2020-01-01T00:00:00Z")})),
		"/orderId":           second(n.shop.Totals(ctx, onceward.GetTotalsParams{OrderID: &latin1})),
		"a key is":           second(n.shop.Create(ctx, mugs(), onceward.WithKey(""))),
		"correlation ID":     second(n.shop.Create(ctx, mugs(), onceward.WithCorrelationID("two\nlines"))),
		"lacks its key":      second(n.shop.GiveUp(ctx, onceward.Intention{})),
	} {
		_, refused := errors.AsType[*onceward.Refused](err)
		_, unknown := errors.AsType[*onceward.OutcomeUnknown](err)
		if refused || unknown || !strings.Contains(fmt.Sprint(err), place) {
			t.Errorf("got %#v, want a plain error that says %s", err, place)
		}
	}
	if len(n.sent()) > 0 {
		t.Errorf("%d requests were sent", len(n.sent()))
	}
}

func TestEveryAttemptHasTheWholeBody(t *testing.T) {
	n := newNetwork(t)
	n.suffer(loseRequest, loseRequest)
	const body = `{"currency":"GBP"}`
	must(n.shop.CreateFromJSON(t.Context(), []byte(body)))
	if want := slices.Repeat([]int64{int64(len(body))}, 3); len(n.sent()) != 3 || !slices.Equal(n.sizes, want) {
		t.Errorf("the bodies had %v bytes, want %v", n.sizes, want)
	}
}

func TestAProxysFinalAnswerFailsAtOnceUnlessAnAttemptIsInDoubt(t *testing.T) {
	n := newNetwork(t)
	for status, says := range map[int]string{http.StatusRequestEntityTooLarge: "too large", http.StatusPermanentRedirect: "new URL"} {
		n.suffer(func(w http.ResponseWriter, _ func(http.ResponseWriter)) { w.WriteHeader(status) })
		_, err := n.shop.Create(t.Context(), mugs())
		if !strings.Contains(expectRefused(t, err, "foreign_answer").Detail, says) || len(n.sent()) != 1 {
			t.Errorf("got %v after %d attempts", err, len(n.sent()))
		}
	}
	n.suffer(loseAnswer, answerWith(http.StatusRequestEntityTooLarge, ""))
	must(n.shop.Create(t.Context(), mugs()))
	n.expectOrders(t, 1)
}

func TestARefusalHasItsStepAndItsQuestionsCodes(t *testing.T) {
	n := newNetwork(t)
	order := must(n.shop.Create(t.Context(), mugs()))
	_, err := n.shop.Steps(t.Context(), order, []onceward.ListedStep{onceward.ConfirmStep(onceward.Step{}), onceward.AdjustStep(onceward.Adjustment{CalculateTax: new("added")})})
	if refused := expectRefused(t, err, "invalid_request"); *refused.Step != 1 || *refused.Errors[0].Code != "rate_needed" {
		t.Errorf("got %+v", refused)
	}
}

// inJavaScript runs a function's body with that language's client as shop, and returns its result as JSON.
func (n *network) inJavaScript(t *testing.T, input []byte, body string) []byte {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("Node.js is not installed")
	}
	script := `import { Onceward } from "../js/onceward.js";
		const [shop, input] = [new Onceward({ url: process.argv[1], token: process.argv[2] }), JSON.parse(process.argv[3])];
		const unsent = (write) => new Promise((resolve) => write({ beforeSend: (intention) => Promise.reject(resolve(intention)) }).catch(() => {}));
		console.log(JSON.stringify(await (async () => {` + body + `})()));`
	output, err := exec.Command("node", "--input-type=module", "-e", script, n.url, n.token, string(input)).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return output
}

func TestEachClientSettlesTheOthersIntention(t *testing.T) {
	n, ctx := newNetwork(t), t.Context()
	order := must(n.shop.CreateFromJSON(ctx, []byte(`{"id":"Zoë/1","currency":"GBP","placedAt":"2026-01-02","note":"<🎁\u2028\u000b\n\"\\>",
		"metadata":{"10":"a","9":"b","at":"2026-01-02T00:00:00Z","🎁":"c","ｚ":"d"},"steps":[{"step":"pay","amount":1,"at":"2026-01-02"}]}`)))

	var fromJS []onceward.Intention
	must(0, json.Unmarshal(n.inJavaScript(t, []byte("0"), `const order = await shop.get("Zoë/1"); return [
		await unsent((options) => shop.pay(order.id, { amount: "1", method: "東京", reference: 9007199254740993n }, options)),
		await unsent((options) => shop.cancel(order, options))];`), &fromJS))
	var fromGo []onceward.Intention
	keep := onceward.BeforeSend(func(intention onceward.Intention) error {
		fromGo = append(fromGo, intention)
		return errors.New("not now")
	})
	_, _ = n.shop.StepFromJSON(ctx, "pay", onceward.ID(order.ID), []byte(`{"requestId":"clé","amount":1,"method":"Ελλάς","reference":9007199254740995}`), keep)
	_, _ = n.shop.Cancel(ctx, order, onceward.Cancellation{}, keep)

	if paid := (*must(n.shop.Resume(ctx, fromJS[0])).Payments)[1]; *paid.Method+*paid.Reference != "東京9007199254740993" {
		t.Errorf("Go resumed %s and %s", *paid.Method, *paid.Reference)
	}
	_, err := n.shop.Resume(ctx, fromJS[1])
	if changed := expectRefused(t, err, "order_changed").Changed; fmt.Sprint(changed) != "[balance paid payments]" {
		t.Errorf("Go finds %q changed", changed)
	}
	got := n.inJavaScript(t, must(json.Marshal(fromGo)), `const { method, reference } = (await shop.resume(input[0])).payments[2];
		return [method, reference, await shop.resume(input[1]).catch((error) => error.changed.sort()), await shop.giveUp(input[1])];`)
	if want := `["Ελλάς","9007199254740995",["balance","paid","payments"],null]`; strings.TrimSpace(string(got)) != want {
		t.Errorf("JavaScript got %s, want %s", got, want)
	}
}

func TestAnIntentionWithSignedChecksumsOrWithAnotherKindCanBeResumed(t *testing.T) {
	n := newNetwork(t)
	must(n.shop.CreateFromJSON(t.Context(), []byte(`{"id":"A","currency":"GBP"}`)))
	var stored onceward.Intention
	must(0, json.Unmarshal([]byte(`{"method":"POST","path":"api/orders/A/cancel","reviewed":{"id":-5,"items":7},"key":"k","body":"{\"expectedRevision\":1}"}`), &stored))
	must(n.shop.Resume(t.Context(), stored))
	stored.Key = "stale"
	_, err := n.shop.Resume(t.Context(), stored)
	if changed := expectRefused(t, err, "order_changed").Changed; changed != nil {
		t.Errorf("%q are said to have changed", changed)
	}
}
