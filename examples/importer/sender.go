package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"onceward/examples/client"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 5 * time.Second
)

type sender struct {
	api      *client.ClientWithResponses
	patience time.Duration
}

// A result is the final answer for a line.
type result struct {
	replayed bool
	refusal  string // Empty if the order is stored.
}

// An unknownOutcome is an attempt that may or may not have taken effect.
type unknownOutcome struct {
	error
	retryAfter time.Duration
}

func newSender(o options) (*sender, error) {
	if u, err := url.Parse(o.url); err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("-url must be like http://127.0.0.1:8080")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = o.workers
	api, err := client.NewClientWithResponses(o.url,
		client.WithHTTPClient(&http.Client{Transport: transport, Timeout: time.Minute}),
		client.WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
			if o.token != "" {
				request.Header.Set("Authorization", "Bearer "+o.token)
			}
			return nil
		}))
	return &sender{api, o.patience}, err
}

// send repeats the same request with the same key until the answer is final.
func (s *sender) send(ctx context.Context, l line) (result, error) {
	giveUp := time.Now().Add(s.patience)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		result, err := s.attempt(ctx, l)
		unknown, ok := errors.AsType[*unknownOutcome](err)
		if !ok {
			return result, err
		}
		// The jitter keeps the workers from all coming back at once.
		wait := unknown.retryAfter + pause/2 + rand.N(pause/2)
		if time.Now().Add(wait).After(giveUp) {
			return result, fmt.Errorf("no final answer within %s: %w", s.patience, err)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

func (s *sender) attempt(ctx context.Context, l line) (result, error) {
	var params client.CreateOrderParams
	if l.key != "" {
		params.IdempotencyKey = &l.key
	}
	answer, err := s.api.CreateOrderWithBodyWithResponse(ctx, &params, "application/json", bytes.NewReader(l.body))
	if err != nil {
		return result{}, &unknownOutcome{error: err}
	}
	status := answer.StatusCode()
	refusal := cmp.Or(answer.ApplicationproblemJSON400, answer.ApplicationproblemJSON409, answer.ApplicationproblemJSON413, answer.ApplicationproblemJSON422)
	switch {
	case answer.JSON201 != nil:
		return result{replayed: answer.Headers201.IdempotentReplayed != nil}, nil
	case refusal != nil && !refusal.Retryable:
		return result{refusal: explain(refusal)}, nil
	case refusal != nil, status >= 500, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(answer.HTTPResponse.Header.Get("Retry-After"))
		return result{}, &unknownOutcome{errors.New(answer.Status()), time.Duration(seconds) * time.Second}
	default: // Every other line would fare the same.
		return result{}, fmt.Errorf("the server answers %s: check -url and ONCEWARD_TOKEN", answer.Status())
	}
}

func explain(problem *client.Problem) string {
	if problem.Error == "request_key_reused" {
		return problem.Error + ": another order was imported with this id or requestId."
	}
	if problem.Errors == nil {
		return problem.Error + ": " + problem.Detail
	}
	var faults []string
	for _, fault := range *problem.Errors {
		faults = append(faults, fmt.Sprintf("%q: %s", *cmp.Or(fault.Pointer, fault.Header, fault.Parameter, new("")), fault.Detail))
	}
	return problem.Error + ": " + strings.Join(faults, " ")
}
