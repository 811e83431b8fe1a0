package idempotency

import (
	"errors"
	"net/http"

	"onceward/internal/web"
)

// What can become of an attempt that carries a key, as logs and metrics name it.
// Only OutcomeExecuted is a business effect.
const (
	OutcomeExecuted   = "executed"
	OutcomeReplayed   = "replayed"
	OutcomeReused     = "reused"
	OutcomeInProgress = "in_progress"
	OutcomeVoided     = "voided"
	OutcomeRefused    = "refused"
	OutcomeFailed     = "failed"
)

// Outcomes lists them.
func Outcomes() []string {
	return []string{OutcomeExecuted, OutcomeReplayed, OutcomeReused, OutcomeInProgress, OutcomeVoided, OutcomeRefused, OutcomeFailed}
}

// logAttempt counts the attempt as failed until it ends otherwise, which covers a panic.
func logAttempt(r *http.Request, key string) {
	if key != "" {
		entry := web.Log(r)
		entry.Key, entry.Outcome = key, OutcomeFailed
	}
}

func outcomeOf(err error) string {
	switch {
	case errors.Is(err, ErrReused):
		return OutcomeReused
	case errors.Is(err, ErrInProgress):
		return OutcomeInProgress
	case errors.Is(err, ErrVoided):
		return OutcomeVoided
	case errors.Is(err, ErrUnavailable), errors.Is(err, web.ErrOverloaded), errors.Is(err, errBadSuccess):
		return OutcomeFailed
	default:
		return OutcomeRefused
	}
}
