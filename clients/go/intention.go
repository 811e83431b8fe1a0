package onceward

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"hash/crc32"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// An Intention is one thing that is meant to happen once. It can be stored as JSON, and holds no token.
type Intention struct {
	Key    string `json:"key"`
	Method string `json:"method"`
	Path   string `json:"path"`
	Body   string `json:"body"` // JSON, as text, so that every attempt sends the same bytes.
	// Reviewed has a checksum of each member of the order that was reviewed. They let
	// another process name what has changed, without a copy of the customer's data.
	Reviewed map[string]uint32 `json:"reviewed,omitempty"`
}

// An Option changes one write.
type Option func(*options)

type options struct {
	key, correlationID string
	preview            bool
	beforeSend         func(Intention) error
	onReplay           func()
}

// WithKey gives an intention a name that you can make again. The default is the body's requestId, or a random key.
func WithKey(key string) Option { return func(o *options) { o.key = key } }

// WithCorrelationID is for tracing only.
func WithCorrelationID(id string) Option { return func(o *options) { o.correlationID = id } }

// AsPreview stores nothing, and returns the order as the write would leave it.
func AsPreview() Option { return func(o *options) { o.preview = true } }

// BeforeSend may store the intention before its first attempt. If it fails, nothing is sent.
func BeforeSend(store func(Intention) error) Option { return func(o *options) { o.beforeSend = store } }

// OnReplay is called if an earlier request had done what the write asks.
func OnReplay(note func()) Option { return func(o *options) { o.onReplay = note } }

func collect(list []Option) (o options) {
	for _, apply := range list {
		apply(&o)
	}
	return o
}

func (c *Client) write(ctx context.Context, intention Intention, list []Option) (*Order, error) {
	o := collect(list)
	if o.preview {
		intention.Path += "?preview=true"
		return c.carryOut(ctx, intention, o, false)
	}
	var named struct {
		RequestID string `json:"requestId"`
	}
	if strings.Contains(intention.Body, `"requestId"`) {
		_ = json.Unmarshal([]byte(intention.Body), &named) // The server judges a body that is wrong.
	}
	if intention.Key = cmp.Or(o.key, named.RequestID); intention.Key == "" {
		intention.Key = rand.Text()
	}
	if !fitsHeader(intention.Key) && intention.Key != named.RequestID {
		return nil, errors.New("onceward: a key is 1 to 255 printable ASCII characters, with no space at either end and no quote at its start")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if o.beforeSend != nil {
		if err := o.beforeSend(intention); err != nil {
			return nil, err
		}
	}
	return c.carryOut(ctx, intention, o, false)
}

func fitsHeader(key string) bool {
	return len(key) <= 255 && isPrintable(key) && key == strings.TrimSpace(key) && !strings.HasPrefix(key, `"`)
}

// Resume sends an intention of unknown outcome again.
func (c *Client) Resume(ctx context.Context, intention Intention, options ...Option) (*Order, error) {
	return c.carryOut(ctx, intention, collect(options), true)
}

// GiveUp makes sure that an intention never takes effect, and returns nil. If it already has, it returns its order.
func (c *Client) GiveUp(ctx context.Context, intention Intention, options ...Option) (*Order, error) {
	_, err := c.send(ctx, request{
		method: http.MethodPost, path: "api/requests/" + url.PathEscape(intention.Key) + "/void", patience: c.patience, inDoubt: true,
		decode: into(new(RequestAnswer), func(a *RequestAnswer) bool { return a.Request.State == "voided" }),
	})
	switch refused, isRefused := errors.AsType[*Refused](err); {
	case err == nil:
		return nil, nil
	case isRefused && refused.Code == "request_completed": // Only a replay shows that the key was this request's, and not another's.
		return c.Resume(ctx, intention, options...)
	case isRefused:
		return nil, &OutcomeUnknown{intention, errors.New(refused.Detail)}
	default:
		return nil, &OutcomeUnknown{intention, err}
	}
}

func (c *Client) carryOut(ctx context.Context, intention Intention, o options, inDoubt bool) (*Order, error) {
	var answered struct{ Order, Preview *Order }
	r := request{method: intention.Method, path: intention.Path, body: intention.Body, correlationID: o.correlationID, patience: c.patience, inDoubt: inDoubt}
	r.decode = func(body []byte) bool {
		return json.Unmarshal(body, &answered) == nil && cmp.Or(answered.Order, answered.Preview) != nil
	}
	if fitsHeader(intention.Key) { // Any other is in the body.
		r.key = intention.Key
	}

	replayed, err := c.send(ctx, r)
	switch refused, isRefused := errors.AsType[*Refused](err); {
	case isRefused && refused.Code == "reference_exists" && refused.Order != nil:
		answered.Order, replayed = refused.Order, true
	case isRefused:
		if cause := refused.Problem.Cause; cause != nil && *cause == "revision" {
			refused.Changed = changedSince(intention.Reviewed, refused.Order)
		}
		return nil, refused
	case err != nil && o.preview:
		return nil, err
	case err != nil:
		return nil, &OutcomeUnknown{intention, err}
	}
	if replayed && o.onReplay != nil {
		o.onReplay()
	}
	return cmp.Or(answered.Order, answered.Preview), nil
}

func checksumsOf[T Order | OrderSummary](order *T) map[string]uint32 {
	members, _ := membersOf(order) // What came from JSON can be written as JSON.
	checksums := make(map[string]uint32, len(members))
	for name, value := range members {
		if name != "revision" && name != "updatedAt" {
			checksums[name] = crc32.ChecksumIEEE(value)
		}
	}
	return checksums
}

func changedSince(reviewed map[string]uint32, current *Order) []string {
	now, either := checksumsOf(current), map[string]uint32{}
	maps.Copy(either, now)
	maps.Copy(either, reviewed)
	// A list's summary has no items. What it lacks was not reviewed, and need not have changed.
	_, isWhole := reviewed["items"]
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(name string) bool {
		return reviewed[name] == now[name] || !isWhole && (reviewed[name] == 0 || now[name] == 0)
	})
}
