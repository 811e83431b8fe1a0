package relay

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"golang.org/x/time/rate"
)

const (
	minSecretBytes  = 24 // As the specification says.
	deliveryTimeout = 15 * time.Second
	// stopGrace is how long a delivery that is under way may take once the relay is stopping.
	stopGrace = 3 * time.Second

	// An answer's body is read only so that its connection can be used again.
	maxAnswerBytes = 64 << 10
	answerBodyTime = time.Second
)

// A sender posts events as the Standard Webhooks specification says.
type sender struct {
	client     *http.Client
	url, shown string
	signers    []*webhooks.Webhook
	gate       gate
	logLimit   *rate.Limiter
}

const secretRule = "a secret is whsec_ and then 24 to 64 random bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)"

func newSender(client *http.Client, config Config) (*sender, error) {
	_, shown, err := parseURL(config.To)
	if err != nil {
		return nil, fmt.Errorf("-to: %w", err)
	}
	if len(config.Secrets) == 0 {
		return nil, errors.New("ONCEWARD_WEBHOOK_SECRET is not set; " + secretRule)
	}
	s := &sender{client: client, url: config.To, shown: shown, logLimit: rate.NewLimiter(1, 10)}
	for i, secret := range config.Secrets {
		encoded, prefixed := strings.CutPrefix(secret, "whsec_")
		key, err := base64.StdEncoding.DecodeString(encoded)
		if !prefixed || err != nil || len(key) < minSecretBytes {
			return nil, fmt.Errorf("secret %d in ONCEWARD_WEBHOOK_SECRET is malformed or too short; %s", i+1, secretRule)
		}
		signer, err := webhooks.NewWebhookRaw(key)
		if err != nil {
			return nil, err
		}
		s.signers = append(s.signers, signer)
	}
	return s, nil
}

// mayLog limits how many first failures are logged.
func (s *sender) mayLog() bool { return s.logLimit.Allow() }

// send makes one attempt. Only a 2xx is a delivery.
func (s *sender) send(running context.Context, e *event) error {
	return s.gate.pass(running, e, func() error { return s.post(running, e) })
}

func (s *sender) post(running context.Context, e *event) error {
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(running), deliveryTimeout, errors.New("the receiver did not answer within 15 seconds"))
	defer cancel()
	defer context.AfterFunc(running, func() { time.AfterFunc(stopGrace, cancel) })()

	request, err := s.newRequest(ctx, e)
	if err != nil {
		return withoutURL(err)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()
	defer time.AfterFunc(answerBodyTime, cancel).Stop()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes)
	if response.StatusCode/100 != 2 {
		return newStatusError(response)
	}
	return nil
}

func (s *sender) newRequest(ctx context.Context, e *event) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(e.body))
	if err != nil {
		return nil, err
	}
	now := time.Now() // Each attempt is signed anew, as receivers refuse an old timestamp.
	signatures := make([]string, len(s.signers))
	for i, signer := range s.signers {
		if signatures[i], err = signer.Sign(e.ID, now, e.body); err != nil {
			return nil, err
		}
	}
	header := request.Header
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "onceward-relay")
	header.Set(webhooks.HeaderWebhookID, e.ID)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(webhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	header.Set("Idempotency-Key", e.ID)
	if e.CorrelationID != "" {
		header.Set("X-Correlation-ID", e.CorrelationID)
	}
	return request, nil
}
