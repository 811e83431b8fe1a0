package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	onceward "onceward/clients/go"
)

// A result is the final answer for a line.
type result struct {
	replayed bool   // The order was there already.
	steps    int    // How many steps took effect in this run.
	refusal  string // Empty if the order and all its steps are stored.
}

// send stores an order, and then takes each step on the order that the one before
// returned. On a second run the replays return the same orders, up to the first new step.
func send(ctx context.Context, shop *onceward.Client, l line) (r result, err error) {
	if l.fault != "" {
		return result{refusal: l.fault}, nil
	}
	order, err := shop.CreateFromJSON(ctx, l.body, keyed(l.key, &r.replayed)...)
	if err != nil {
		r.refusal, err = explain(err)
		return r, err
	}
	for i, s := range l.steps {
		var replayed bool
		if order, replayed, err = take(ctx, shop, order, s); err != nil {
			r.refusal, err = explain(err)
			r.refusal = fmt.Sprintf("step %d (%s): %s The order and its earlier steps are stored.", i+1, s.name, r.refusal)
			return r, err
		}
		if !replayed {
			r.steps++
		}
	}
	return r, nil
}

func take(ctx context.Context, shop *onceward.Client, order *onceward.Order, s step) (next *onceward.Order, replayed bool, err error) {
	target := onceward.Target(order)
	if s.standsAlone {
		target = onceward.ID(order.ID)
	}
	next, err = shop.StepFromJSON(ctx, s.name, target, s.body, keyed(s.key, &replayed)...)

	// The key follows from the step's content. So this step was taken, when the line had other steps around it.
	if refused, ok := errors.AsType[*onceward.Refused](err); ok && refused.Code == "request_key_reused" && s.key != "" {
		request, err := shop.LookUp(ctx, s.key)
		if err != nil || request.Response == nil {
			return nil, false, cmp.Or(err, error(refused))
		}
		return &request.Response.Body.Order, true, nil
	}
	return next, replayed, err
}

// keyed returns a write's options. It takes an empty key for a body that has its own requestId.
func keyed(key string, replayed *bool) []onceward.Option {
	list := []onceward.Option{onceward.OnReplay(func() { *replayed = true })}
	if key != "" {
		list = append(list, onceward.WithKey(key))
	}
	return list
}

// explain puts a refusal of one line into words. It returns any error that would stop the other lines too.
func explain(err error) (refusal string, _ error) {
	refused, ok := errors.AsType[*onceward.Refused](err)
	_, inDoubt := errors.AsType[*onceward.OutcomeUnknown](err)
	switch {
	case inDoubt, errors.Is(err, onceward.ErrUnavailable), errors.Is(err, context.Canceled):
		return "", err
	case !ok: // The client has refused to send it.
		return err.Error() + ".", nil
	case refused.Status == http.StatusUnauthorized, refused.Status == http.StatusForbidden, refused.Status == http.StatusMethodNotAllowed,
		refused.Code == "foreign_answer", refused.Code == "not_found":
		return "", fmt.Errorf("the server answers %d: check -url and ONCEWARD_TOKEN. %s", refused.Status, refused.Detail)
	case refused.Code == "request_key_reused":
		return refused.Code + ": another order was imported with this id or requestId.", nil
	case len(refused.Errors) == 0:
		return refused.Code + ": " + refused.Detail, nil
	}
	var faults []string
	for _, fault := range refused.Errors {
		faults = append(faults, fmt.Sprintf("%q: %s", *cmp.Or(fault.Pointer, fault.Header, fault.Parameter, new("")), fault.Detail))
	}
	return refused.Code + ": " + strings.Join(faults, " "), nil
}
