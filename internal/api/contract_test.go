package api_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"onceward"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestTheRouterAndTheContractListTheSameRoutes(t *testing.T) {
	t.Parallel()
	var documented []string
	for path, item := range apitest.Contract().Paths.Map() {
		for method := range item.Operations() {
			documented = append(documented, method+" "+path)
		}
	}
	served := routes(t)
	slices.Sort(served)
	slices.Sort(documented)
	testkit.Equal(t, "routes", strings.Join(served, "\n"), strings.Join(documented, "\n"))
	testkit.Equal(t, "the served contract is the file", string(inMemory(t).serve().Get("/openapi.yaml").Body) == string(onceward.OpenAPI), true)
}

func TestEveryExampleRequestIsValidAndSucceeds(t *testing.T) {
	t.Parallel()
	tried, confirm := 0, [2]string{"confirm"}
	setUps := map[string][][2]string{
		"fulfillOrder": {confirm}, "shipOrder": {confirm}, "adjustOrder": {confirm}, "returnOrder": {confirm, {"fulfill"}}, "takeSteps": {confirm, {"fulfill"}}, "reopenOrder": {confirm, {"cancel"}},
		"amendShipment": {confirm, {"ship", oneUnit}}, "reverseShipment": {confirm, {"ship", oneUnit}},
		"reverseReturn": {confirm, {"return", `"refund":1`}}, "reversePayment": {confirm, {"pay", `"amount":1`}},
	}
	for pattern, item := range apitest.Contract().Paths.Map() {
		for method, operation := range item.Operations() {
			if operation.RequestBody == nil {
				continue
			}
			examples := operation.RequestBody.Value.Content.Get("application/json").Examples
			testkit.Equal(t, operation.OperationID+" has examples", len(examples) > 0, true)
			for name, example := range examples {
				tried++
				s := inMemory(t).serve()
				s.Create("setup", apitest.DraftWith(`"id":"ORDER-1"`))
				order := s.Get("/api/orders/ORDER-1")
				for _, step := range setUps[operation.OperationID] {
					order = s.Act(order, step[0], step[1]).Is(200)
				}
				body, err := json.Marshal(example.Value.Value)
				testkit.Must(t, err)
				path, key := strings.NewReplacer("{id}", "ORDER-1", "{n}", "1").Replace(pattern), name
				if strings.Contains(string(body), "requestId") {
					key = ""
				}
				testkit.Must(t, apitest.ValidateRequest(s.NewRequest(method, path, key, string(body))))
				if answer := s.Do(method, path, key, string(body)); answer.Status/100 != 2 {
					t.Errorf("%s, %s: %s", operation.OperationID, name, answer.Body)
				}
			}
		}
	}
	testkit.Equal(t, "some examples were tried", tried > 0, true)
}

func TestTheContractCheckCanFail(t *testing.T) {
	t.Parallel()
	schema := apitest.Contract().Components.Schemas["Event"].Value
	for extra, valid := range map[string]bool{`"status":"draft"`: true, `"status":"lost"`: false, `"status":"draft","colour":1`: false} {
		var event any
		testkit.Must(t, json.Unmarshal(fmt.Appendf(nil,
			`{"id":"0195e0a0-0000-7000-8000-000000000000","type":"order.created","orderId":"A","revision":1,"at":"2026-01-01T00:00:00Z",%s}`, extra), &event))
		testkit.Equal(t, "valid with "+extra, schema.VisitJSON(event) == nil, valid)
	}
}

func TestTheContractRefusesWhatTheServerDoes(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	s.Create("create", confirmedA)
	for _, members := range []string{`"lines":[{"line":1,"quantity":1,"sku":"A"}]`, `"refund":"."`, `"refund":"1","requestId":""`, `"refund":"1","taxRate":"%"`} {
		request := s.NewRequest("POST", "/api/orders/A/return", "key", `{"expectedRevision":2,`+members+`}`)
		testkit.Equal(t, "the contract refuses "+members, apitest.ValidateRequest(request) != nil, true)
		s.Send(request).Refused(422, "invalid_request")
	}
}
