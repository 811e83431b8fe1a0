package agents

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/steps"
)

// A write is the request that a call stands for.
type write struct {
	method, path string
	body         object
	// step is what the body means, if the call takes one and it can be read.
	step orders.Step
	// objection is the tool's own refusal. It yields to the API's word on the reference and the revision.
	objection *refusal
}

func createOrder(c *call) (jsontext.Value, *refusal) {
	return c.carryOut(write{method: http.MethodPost, path: "/api/orders", body: c.arguments.without("preview")})
}

// takeStep returns the tool's work for a step.
func takeStep(kind steps.Kind) func(*call) (jsontext.Value, *refusal) {
	return func(c *call) (jsontext.Value, *refusal) {
		number, refused := c.wholeNumber("number", math.MaxInt32, 0)
		if refused != nil {
			return nil, refused
		}
		method, pattern := kind.Route()
		w := write{
			method: method, path: strings.NewReplacer("/api/orders/{id}", c.orderPath(), "{n}", strconv.Itoa(number)).Replace(pattern),
			body: c.arguments.without("id", "number", "preview", "inAdditionTo", "lineCount"),
		}
		// All that depends on the order goes by the revision that was reviewed. A retry then has the
		// same body, and the commit's own check of the revision settles any race.
		reviewed, refused := c.readReviewed()
		if refused != nil {
			return nil, refused
		}
		c.prepare(&w, kind, reviewed)
		return c.carryOut(w)
	}
}

// readReviewed returns an empty order if there is no such revision. The write is then refused for that.
func (c *call) readReviewed() (jsontext.Value, *refusal) {
	revision, _ := jsondoc.ParseWholeNumber(c.arguments.text(input.RevisionMember), 1, math.MaxInt64)
	answered, refused := c.send(http.MethodGet, fmt.Sprint(c.orderPath(), "/revisions/", revision), "", nil)
	switch {
	case refused == nil:
		return answered.member("order"), nil
	case refused.Retryable:
		return nil, refused
	default:
		return jsontext.Value("{}"), nil
	}
}

func (c *call) prepare(w *write, kind steps.Kind, reviewed jsontext.Value) {
	order, err := orders.Decode(reviewed)
	if err != nil {
		panic(err)
	}
	keepWhatWasLeftOut(w.body, kind.Path, decode[object](reviewed))
	if w.body["items"] != nil && len(order.Items) > shownLines {
		w.objection = invalidAt("/items",
			"This draft has %d lines, and items would replace them all. Leave items out. Confirm the order and use adjust_order, or ask a person to edit it.", len(order.Items))
	}

	body, err := jsondoc.Parse(encode(w.body))
	if err != nil {
		panic(err)
	}
	if step, err := (steps.Sent{Kind: kind, Body: body}).Step(orders.At(time.Now()), input.RevisionMember, input.UpdatedAtMember); err == nil {
		w.step, w.objection = step, cmp.Or(w.objection, c.checkDuplicates(step.Resembles(&order)))
	}
}

// checkDuplicates stops a model that has lost an answer, has read the order again, and now uses another reference.
func (c *call) checkDuplicates(resembled []int) *refusal {
	var intended []int
	if sent := c.arguments["inAdditionTo"]; sent != nil && json.Unmarshal(sent, &intended) != nil {
		return invalidAt("/inAdditionTo", "Must be an array of whole numbers, such as [1].")
	}
	if !slices.ContainsFunc(resembled, func(number int) bool { return !slices.Contains(intended, number) }) {
		return nil
	}
	return &refusal{Code: possibleDuplicate, Duplicates: resembled}
}

func (c *call) carryOut(w write) (jsontext.Value, *refusal) {
	isPreview := c.arguments.text("preview") == "true"
	if c.arguments["preview"] != nil && !isPreview && c.arguments.text("preview") != "false" {
		return nil, invalidAt("/preview", "Must be true or false.")
	}
	// A call with an objection has always had it, so it has never taken effect, and has nothing to replay.
	target, key := w.path, c.key()
	if isPreview || w.objection != nil {
		target, key = w.path+"?preview=true", ""
	}

	answered, refused := c.send(w.method, target, key, encode(w.body))
	switch {
	case refused.is("request_key_reused"): // An erasure has changed what was merged into the body. The call is the same.
		return c.replayed()
	case refused.is("reference_exists") && w.standsIn(refused.Order):
		return doneWith(refused.Order, isPreview, true), nil
	case w.objection != nil && !refused.comesFirst():
		return nil, w.objection
	case refused != nil:
		return nil, refused
	case isPreview:
		return doneWith(answered.member("preview"), true, false), nil
	case answered.header.Get("Idempotent-Replayed") != "":
		return c.replayed()
	default:
		return doneWith(answered.member("order"), false, false), nil
	}
}

// standsIn reports false for a fact that the order has, but has reversed.
func (w *write) standsIn(document jsontext.Value) bool {
	order, err := orders.Decode(document)
	return err == nil && w.step.Stands(&order)
}

// replayed answers with the order as it is now, since a model would take an old one for that.
func (c *call) replayed() (jsontext.Value, *refusal) {
	answered, refused := c.send(http.MethodGet, c.orderPath(), "", nil)
	if refused != nil {
		return nil, refused
	}
	return doneWith(answered.member("order"), false, true), nil
}

func doneWith(order jsontext.Value, isPreview, replayed bool) jsontext.Value {
	if isPreview {
		return encode(object{"preview": shown(order, 1)})
	}
	return encode(object{"order": shown(order, 1), "replayed": encode(replayed)})
}

// key is the same for the same call by a token of the same name. Keys are stored, so it can never be made in another way.
func (c *call) key() string {
	arguments, err := jsondoc.Parse(encode(c.arguments.without("preview")))
	if err != nil {
		panic(err)
	}
	same := idempotency.FingerprintOf(c.caller.Owner+"\x00"+c.caller.Name, c.tool.name, arguments)
	mac := hmac.New(sha256.New, c.Secret)
	mac.Write(same[:])
	return "agent:" + hex.EncodeToString(mac.Sum(nil)[:16])
}
