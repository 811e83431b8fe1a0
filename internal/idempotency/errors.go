package idempotency

import (
	"errors"
	"fmt"
)

// Why an attempt, a look-up or a void did not succeed.
var (
	// ErrUnavailable means that the outcome is unknown. A Decider wraps it
	// to say that it could not decide, which is different from a refusal.
	ErrUnavailable = errors.New("unavailable")

	ErrReused     = errors.New("key reused") // Comes in a *ReusedError.
	ErrVoided     = errors.New("key voided")
	ErrInProgress = errors.New("request in progress")
	ErrCompleted  = errors.New("request completed") // Comes in a *CompletedError.
	ErrNotFound   = errors.New("request not found")

	errBadSuccess = errors.New("a handler's success cannot be recorded")
	errContended  = fmt.Errorf("%w: other requests kept committing first", ErrUnavailable)
)

// Unavailable marks a store's error as an unknown outcome.
func Unavailable(err error) error { return fmt.Errorf("%w: %w", ErrUnavailable, err) }

// A ReusedError names the operation that the key belongs to.
type ReusedError struct{ Original Operation }

func (e *ReusedError) Error() string { return ErrReused.Error() }
func (e *ReusedError) Unwrap() error { return ErrReused }

// A CompletedError holds the success that a void came too late for.
type CompletedError struct{ Record Record }

func (e *CompletedError) Error() string { return ErrCompleted.Error() }
func (e *CompletedError) Unwrap() error { return ErrCompleted }
