package onceward

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// A Target is the order that a fact is about: its [ID], or one that was [Reviewed].
type Target interface{ target() target }

// Reviewed is an *Order or an *OrderSummary. A step takes expectedRevision and
// expectedUpdatedAt from it, so leave those out of the body.
type Reviewed interface {
	Target
	reviewed()
}

// An ID names an order without a review, so the body needs a reference. A fact that is there already is a success.
type ID string

type target struct {
	id        string
	revision  int64
	updatedAt time.Time
	checksums map[string]uint32
}

func (id ID) target() target           { return target{id: string(id)} }
func (o *Order) target() target        { return target{o.ID, o.Revision, o.UpdatedAt, checksumsOf(o)} }
func (o *OrderSummary) target() target { return target{o.ID, o.Revision, o.UpdatedAt, checksumsOf(o)} }
func (*Order) reviewed()               {}
func (*OrderSummary) reviewed()        {}

// Create makes an order.
func (c *Client) Create(ctx context.Context, body NewOrder, options ...Option) (*Order, error) {
	encoded, err := encode(body)
	if err != nil {
		return nil, err
	}
	return c.CreateFromJSON(ctx, encoded, options...)
}

// CreateFromJSON sends a body as it is.
func (c *Client) CreateFromJSON(ctx context.Context, body json.RawMessage, options ...Option) (*Order, error) {
	if !utf8.Valid(body) {
		return nil, errors.New("onceward: the body is not UTF-8, so a stored intention would change it: convert it first")
	}
	return c.write(ctx, Intention{Method: http.MethodPost, Path: "api/orders", Body: string(body)}, options)
}

// StepFromJSON takes any step by its name in the API, such as "confirm" or "payments/1/reverse".
func (c *Client) StepFromJSON(ctx context.Context, name string, order Target, body json.RawMessage, options ...Option) (*Order, error) {
	return step(ctx, c, name, order, body, options)
}

// Edit replaces some members of a draft.
func (c *Client) Edit(ctx context.Context, order Reviewed, body OrderEdit, options ...Option) (*Order, error) {
	return step(ctx, c, "edit", order, body, options)
}

// Confirm agrees to a draft.
func (c *Client) Confirm(ctx context.Context, order Reviewed, body Step, options ...Option) (*Order, error) {
	return step(ctx, c, "confirm", order, body, options)
}

// Cancel ends a draft or a confirmed order.
func (c *Client) Cancel(ctx context.Context, order Reviewed, body Cancellation, options ...Option) (*Order, error) {
	return step(ctx, c, "cancel", order, body, options)
}

// Amend changes the details that were not part of the agreement.
func (c *Client) Amend(ctx context.Context, order Reviewed, body Amendment, options ...Option) (*Order, error) {
	return step(ctx, c, "amend", order, body, options)
}

// Adjust changes what was agreed.
func (c *Client) Adjust(ctx context.Context, order Reviewed, body Adjustment, options ...Option) (*Order, error) {
	return step(ctx, c, "adjust", order, body, options)
}

// Reopen undoes a cancel or a fulfill.
func (c *Client) Reopen(ctx context.Context, order Reviewed, body Step, options ...Option) (*Order, error) {
	return step(ctx, c, "reopen", order, body, options)
}

// Fulfill counts every unit as shipped.
func (c *Client) Fulfill(ctx context.Context, order Reviewed, body Step, options ...Option) (*Order, error) {
	return step(ctx, c, "fulfill", order, body, options)
}

// Erase removes an order's personal data.
func (c *Client) Erase(ctx context.Context, order Reviewed, body Erasure, options ...Option) (*Order, error) {
	return step(ctx, c, "erase", order, body, options)
}

// Ship records a shipment.
func (c *Client) Ship(ctx context.Context, order Target, body NewShipment, options ...Option) (*Order, error) {
	return step(ctx, c, "ship", order, body, options)
}

// Return records goods that came back, a refund, or both.
func (c *Client) Return(ctx context.Context, order Target, body NewReturn, options ...Option) (*Order, error) {
	return step(ctx, c, "return", order, body, options)
}

// Pay records money that came in.
func (c *Client) Pay(ctx context.Context, order Target, body NewPayment, options ...Option) (*Order, error) {
	return step(ctx, c, "pay", order, body, options)
}

// Repay records money that went back.
func (c *Client) Repay(ctx context.Context, order Target, body NewPayment, options ...Option) (*Order, error) {
	return step(ctx, c, "repay", order, body, options)
}

// AmendShipment corrects a shipment's carrier or tracking number.
func (c *Client) AmendShipment(ctx context.Context, order Reviewed, number int, body ShipmentAmendment, options ...Option) (*Order, error) {
	return step(ctx, c, fmt.Sprintf("shipments/%d/amend", number), order, body, options)
}

// ReverseShipment undoes a shipment that was a mistake.
func (c *Client) ReverseShipment(ctx context.Context, order Reviewed, number int, body NewReversal, options ...Option) (*Order, error) {
	return step(ctx, c, fmt.Sprintf("shipments/%d/reverse", number), order, body, options)
}

// ReverseReturn undoes a return that was a mistake.
func (c *Client) ReverseReturn(ctx context.Context, order Reviewed, number int, body NewReversal, options ...Option) (*Order, error) {
	return step(ctx, c, fmt.Sprintf("returns/%d/reverse", number), order, body, options)
}

// ReversePayment undoes a payment that was a mistake.
func (c *Client) ReversePayment(ctx context.Context, order Reviewed, number int, body NewReversal, options ...Option) (*Order, error) {
	return step(ctx, c, fmt.Sprintf("payments/%d/reverse", number), order, body, options)
}

func step[Body any](ctx context.Context, c *Client, name string, order Target, body Body, options []Option) (*Order, error) {
	t := order.target()
	path, err := orderPath(t.id)
	if err != nil {
		return nil, err
	}
	members, err := membersOf(body)
	if err != nil {
		return nil, err
	}
	if err := t.addReview(members); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(members)
	if err != nil {
		return nil, err
	}

	intention := Intention{Method: http.MethodPost, Path: path + "/" + name, Body: string(encoded), Reviewed: t.checksums}
	if name == "edit" {
		intention.Method, intention.Path = http.MethodPatch, path
	}
	return c.write(ctx, intention, options)
}

// addReview refuses to replace a review that the body has, and that differs.
func (t target) addReview(members map[string]json.RawMessage) error {
	differs := func(name string) error {
		return fmt.Errorf("onceward: /%s differs from that of the order which was passed: leave it out, and pass the order that was reviewed", name)
	}
	if t.revision != 0 {
		revision := strconv.FormatInt(t.revision, 10)
		if !slices.Contains([]string{"", "0", "null", revision}, string(members["expectedRevision"])) {
			return differs("expectedRevision")
		}
		members["expectedRevision"] = []byte(revision)
	}
	if !t.updatedAt.IsZero() {
		given := t.updatedAt
		if sent := members["expectedUpdatedAt"]; sent != nil && (json.Unmarshal(sent, &given) != nil || !given.Equal(t.updatedAt)) {
			return differs("expectedUpdatedAt")
		}
		members["expectedUpdatedAt"] = strconv.AppendQuote(nil, t.updatedAt.UTC().Format(time.RFC3339Nano))
	}
	return nil
}

func orderPath(id string) (string, error) {
	if id == "" || id == "." || id == ".." { // A proxy may drop these, and reach another route.
		return "", fmt.Errorf("onceward: %q is not an order's ID", id)
	}
	return "api/orders/" + url.PathEscape(id), nil
}
