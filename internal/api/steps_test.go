package api_test

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

const oneUnit = `"lines":[{"line":1,"quantity":1}]`

func TestEachLaterStepReplaysVoidsAndConflicts(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		s.Create("create", apitest.DraftWith(`"id":"A","status":"confirmed"`))
		for i, c := range [][2]string{{"amend", `,"note":"n"`}, {"ship", "," + oneUnit}, {"return", "," + oneUnit}, {"erase", ""}} {
			step, path, body := c[0], "/api/orders/A/"+c[0], fmt.Sprintf(`{"expectedRevision":%d%s}`, i+2, c[1])
			s.Void("voided-" + step).Is(200)
			s.Do("POST", path, "voided-"+step, body).Refused(409, "request_voided")
			first := s.Do("POST", path, step, body).Executed(200)
			s.Do("POST", path, step, body).Replays(first)
			s.Do("POST", path, "stale", body).Refused(409, "order_changed").Has("cause", "revision").Has("order", first.At("order"))
		}
		s.Stored(1, 6)
	})
}

func TestTheLastShipmentFulfilsInTheSameCommit(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		order := s.Create("create", apitest.DraftWith(`"id":"A"`))
		s.Act(order, "ship", `"lines":[{"line":1,"quantity":9}]`).Refused(409, "order_changed").Has("cause", "status")
		order = s.Act(s.Act(order, "confirm", ""), "ship", oneUnit).Has("order/status", "confirmed")
		s.Do("POST", "/api/orders/A/ship", "last", `{"expectedRevision":3,"lines":[{"line":1,"quantity":2}]}`).
			Invalid("pointer", "/lines/0/quantity").Says("detail", "1 left")
		s.Do("POST", "/api/orders/A/ship", "last", `{"expectedRevision":3,`+oneUnit+`}`).Executed(200).
			Has("order/status", "fulfilled").Has("order/revision", "5").Has("order/shipments/1/number", "2")
		s.Get("/api/orders/A/revisions/4").Has("order/status", "confirmed").Has("order/shipments/0", order.At("order/shipments/0"))
		testkit.Equal(t, "events", fmt.Sprint(s.All("events", "", "type")[3:]), "[order.shipped order.fulfilled]")
	})
}

func TestOnlyAnOrderThatWasConfirmedCanBeRefunded(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		dropped := s.Act(s.Create("draft", draft), "cancel", "")
		s.Act(dropped, "return", `"refund":1`).Refused(409, "order_changed").Has("cause", "status")
		cancelled := s.Act(s.Create("confirmed", apitest.DraftWith(`"status":"confirmed"`)), "cancel", "")
		s.Act(cancelled, "return", `"refund":13`).Executed(200).Has("order/status", "cancelled").Has("order/total", "13.00")
	})
}

func TestARealOrderNumberWorksInEveryRoute(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		for i, id := range []string{"#1001", "INV/2026/001", "SO 4711", "100%", "%2F", "a?b=c", "注文-1", "a/../b", "a+b", "A/confirm"} {
			key := strconv.Itoa(i)
			created := s.Create(key, apitest.DraftWith(`"id":`+strconv.Quote(id))).Executed(201).Has("order/id", id)
			path := created.Header.Get("Location")
			s.Get(path).Has("order/id", id)
			s.Do("POST", path+"/confirm", "confirm"+key, `{"expectedRevision":1}`).Executed(200).Has("order/id", id)
			s.Get(path+"/revisions/1").Has("order", created.At("order"))
			s.Get("/api/requests/confirm"+key).Has("request/path", path+"/confirm")
			testkit.Equal(t, "events of "+id, len(s.All("events", "orderId="+url.QueryEscape(id), "id")), 2)
		}
	})
}

func TestARefusalNamesTheMistakeAndDoesNotGrow(t *testing.T) {
	t.Parallel()
	s, huge := inMemory(t).serve(), strings.Repeat("x", 1<<20)
	s.Do("POST", "/api/orders/", "key", draft).Refused(404, "not_found").Says("detail", "trailing slash")
	s.Do("POST", "//api/orders", "key", draft).Refused(404, "not_found").Says("detail", "doubled slash")
	for _, answer := range []apitest.Answer{
		s.Create("key", `{"`+huge+`":1}`), s.Create("key", `{"currency":"GBP","metadata":{"`+huge+`":"a"},"total":"`+strings.Repeat("1", 1<<19)+`"}`),
		s.Create("key", `{"`+huge[:1<<19]+`":1,"`+huge[:1<<19]+`":2}`), s.Get("/api/orders?" + huge[:20_000] + "=1"), s.Get("/" + huge[:20_000]),
	} {
		if answer.Status/100 != 4 || len(answer.Body) > 3000 {
			t.Errorf("got %d with %d bytes", answer.Status, len(answer.Body))
		}
	}
}
