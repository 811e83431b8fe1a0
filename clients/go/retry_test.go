package onceward_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	onceward "onceward/clients/go"
)

func TestAWriteTakesEffectOnceThroughEveryKindOfLoss(t *testing.T) {
	n := newNetwork(t)
	n.suffer(loseRequest, loseAnswer, answerWith(502, "<h1>Bad Gateway</h1>"), answerWith(200, `{"signIn":true}`), answerWith(404, "no backend"),
		answerWith(409, `{"error":"request_in_progress","status":409,"retryable":true,"correlationId":"c"}`))
	replayed := false
	must(n.shop.Create(t.Context(), mugs(), onceward.OnReplay(func() { replayed = true })))
	if keys := n.sent(); len(keys) != 7 || len(slices.Compact(keys)) != 1 || !replayed {
		t.Errorf("got the keys %q and replayed %t, want one key seven times, and a replay", keys, replayed)
	}
	n.expectOrders(t, 1)
}

func TestARetryNeverComesBeforeRetryAfter(t *testing.T) {
	n := newNetwork(t)
	n.suffer(func(w http.ResponseWriter, _ func(http.ResponseWriter)) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	start := time.Now()
	if must(n.shop.Create(t.Context(), mugs())); time.Since(start) < time.Second {
		t.Error("the retry came early")
	}
}

func TestAStaleStepIsRefusedWithWhatChangedAndIsNotSentAgain(t *testing.T) {
	n := newNetwork(t)
	reviewed := must(n.direct.Create(t.Context(), mugs()))
	must(n.direct.Edit(t.Context(), reviewed, onceward.OrderEdit{Shipping: new("4.00"), Note: new("By Friday")}))

	_, err := n.shop.Confirm(t.Context(), reviewed, onceward.Step{})
	refused := expectRefused(t, err, "order_changed")
	if want := []string{"note", "shipping", "total"}; !slices.Equal(refused.Changed, want) || refused.Order.Status != "draft" || len(n.sent()) != 1 {
		t.Errorf("got %q, a %s order and %d requests, want %q, a draft and 1", refused.Changed, refused.Order.Status, len(n.sent()), want)
	}
}

func TestAnotherProcessSettlesADoubtEitherWay(t *testing.T) {
	n := newNetwork(t)
	doubt := func(f fault) (stored onceward.Intention) {
		n.suffer(f)
		_, err := n.hasty.Create(t.Context(), mugs())
		text := must(json.Marshal(as[*onceward.OutcomeUnknown](t, err).Intention))
		if strings.Contains(fmt.Sprintf("%s %v %#v %+v", text, err, err, n.hasty), n.token) {
			t.Error("the token shows")
		}
		must(0, json.Unmarshal(text, &stored))
		return stored
	}
	must(n.direct.Resume(t.Context(), doubt(loseAnswer)))
	must(n.direct.Resume(t.Context(), doubt(loseRequest)))
	if must(n.direct.GiveUp(t.Context(), doubt(loseAnswer))) == nil {
		t.Error("giving up on what had happened returned no order")
	}
	lost := doubt(loseRequest)
	if order := must(n.direct.GiveUp(t.Context(), lost)); order != nil {
		t.Errorf("giving up on what had not happened returned %v", order)
	}
	_, err := n.direct.Resume(t.Context(), lost)
	_ = expectRefused(t, err, "request_voided")
	n.expectOrders(t, 3)

	anothers := doubt(loseRequest)
	must(n.direct.Create(t.Context(), onceward.NewOrder{Currency: "EUR"}, onceward.WithKey(anothers.Key)))
	_, err = n.direct.GiveUp(t.Context(), anothers)
	_ = expectRefused(t, err, "request_key_reused")
}

func TestAWrongTokenOrURLFailsAtOnceUnlessAnAttemptIsInDoubt(t *testing.T) {
	n := newNetwork(t)
	for _, bad := range []string{"", "localhost:8080", "ftp://host", "http://user:secret@host", "http://host/?token=secret"} {
		if _, err := onceward.New(bad, onceward.Config{}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
	for status, client := range map[int]*onceward.Client{
		401: must(onceward.New(n.url, onceward.Config{Token: "wrong"})), 404: must(onceward.New(n.url+"/v2", onceward.Config{Token: n.token})),
	} {
		n.suffer()
		if _, err := client.Create(t.Context(), mugs()); as[*onceward.Refused](t, err).Status != status || len(n.sent()) != 1 {
			t.Errorf("got %v after %d requests, want %d after one", err, len(n.sent()), status)
		}
	}

	n.suffer(loseAnswer, answerWith(401, ""))
	_, err := n.shop.Create(t.Context(), mugs())
	if _, isRefused := errors.AsType[*onceward.Refused](as[*onceward.OutcomeUnknown](t, err)); isRefused {
		t.Errorf("%v passes for a refusal", err)
	}
}

func TestCancellingAWriteInFlightGivesTheIntentionThatWasStored(t *testing.T) {
	n := newNetwork(t)
	if _, err := n.shop.Create(t.Context(), mugs(), onceward.BeforeSend(func(onceward.Intention) error { return errors.New("disk full") })); err == nil || n.sent() != nil {
		t.Errorf("an intention that could not be stored gave %v, and %d requests", err, len(n.sent()))
	}

	ctx, cancel := context.WithCancel(t.Context())
	n.suffer(func(_ http.ResponseWriter, forward func(http.ResponseWriter)) {
		forward(httptest.NewRecorder())
		cancel()
	})
	var stored onceward.Intention
	_, err := n.shop.Create(ctx, mugs(), onceward.BeforeSend(func(i onceward.Intention) error { stored = i; return nil }))
	if as[*onceward.OutcomeUnknown](t, err).Intention.Key != stored.Key || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the stored intention, cancelled", err)
	}
	must(n.shop.Resume(t.Context(), stored))
	n.expectOrders(t, 1)
}

func TestWhatALaterServerAddsBreaksNothing(t *testing.T) {
	n := newNetwork(t)
	n.suffer(answerWith(201, `{"order":{"id":"A","status":"on_hold","giftWrap":true},"hint":1}`),
		answerWith(423, `{"error":"order_locked","status":423,"retryable":false,"correlationId":"c","until":"later"}`))
	if order := must(n.shop.Create(t.Context(), mugs())); order.Status != "on_hold" {
		t.Errorf("got %+v", order)
	}
	_, err := n.shop.Create(t.Context(), mugs())
	_ = expectRefused(t, err, "order_locked")
}
