package onceward

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// An Intention is one thing that is meant to happen once. It can be stored as JSON, which the
// JavaScript client reads too, and holds no token.
type Intention struct {
	Key    string `json:"key"`
	Method string `json:"method"`
	Path   string `json:"path"`
	Body   string `json:"body"` // JSON, as text, so that every attempt sends the same bytes.
	// Reviewed has a checksum of each member of the order that was reviewed. They let
	// another process name what has changed, without a copy of the customer's data.
	Reviewed map[string]uint32 `json:"reviewed,omitempty"`
}

// UnmarshalJSON implements [json.Unmarshaler]. A stored checksum may have a sign.
func (i *Intention) UnmarshalJSON(text []byte) error {
	var stored struct {
		Key, Method, Path, Body string
		Reviewed                map[string]int64
	}
	err := json.Unmarshal(text, &stored)
	*i = Intention{Key: stored.Key, Method: stored.Method, Path: stored.Path, Body: stored.Body}
	if stored.Reviewed != nil {
		i.Reviewed = make(map[string]uint32, len(stored.Reviewed))
	}
	for name, sum := range stored.Reviewed {
		i.Reviewed[name] = uint32(sum)
	}
	return err
}

// check takes an intention that was stored.
func (i *Intention) check(o options) error {
	if i.Key == "" || i.Method == "" || i.Path == "" {
		return errors.New("onceward: the intention lacks its key, its method or its path: pass the whole of it, as it was stored")
	}
	return checkCorrelationID(o.correlationID)
}

// An Option changes one write.
type Option func(*options)

type options struct {
	key           *string
	correlationID string
	preview       bool
	beforeSend    func(Intention) error
	onReplay      func()
}

// WithKey gives an intention a name that you can make again. The default is the body's requestId, or a random key.
// An empty key is refused, since a random one in place of an unset variable would make a second order.
func WithKey(key string) Option { return func(o *options) { o.key = &key } }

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
	if err := checkCorrelationID(o.correlationID); err != nil {
		return nil, err
	}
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
	intention.Key = *cmp.Or(o.key, new(cmp.Or(named.RequestID, rand.Text())))
	if intention.Key == "" || !fitsHeader(intention.Key) && intention.Key != named.RequestID {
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
	o := collect(options)
	if err := intention.check(o); err != nil {
		return nil, err
	}
	return c.carryOut(ctx, intention, o, true)
}

// GiveUp makes sure that an intention never takes effect, and returns nil. If it already has, it returns its order.
func (c *Client) GiveUp(ctx context.Context, intention Intention, options ...Option) (*Order, error) {
	o := collect(options)
	if err := intention.check(o); err != nil {
		return nil, err
	}
	_, err := c.send(ctx, request{
		method: http.MethodPost, path: "api/requests/" + url.PathEscape(intention.Key) + "/void", correlationID: o.correlationID, patience: c.patience, inDoubt: true,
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
		if cause := refused.Problem.Cause; cause != nil && *cause == "revision" && refused.Order != nil {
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
