package web

import (
	"context"
	"time"
)

// This is the one place that sets a request's deadline. Every store call gets it from [WorkContext].

// DefaultDeadline is the time for a request's work. The docs promise an answer
// within 6 seconds, so one is left for sending it.
const DefaultDeadline = 5 * time.Second

// WorkContext ends at the request's deadline, but not when its caller hangs up.
// That would cost the store a connection, or stop a commit half-way.
func WorkContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if t := ticketOf(ctx); t != nil {
		return context.WithDeadline(context.WithoutCancel(ctx), t.readAt.Add(t.timeAllowed))
	}
	return context.WithTimeout(context.WithoutCancel(ctx), DefaultDeadline)
}

// RestartDeadline gives the request its time anew: after its body has arrived,
// after it has waited for an event, or for the next page of a long answer.
func RestartDeadline(ctx context.Context) {
	if t := ticketOf(ctx); t != nil {
		t.readAt = time.Now()
	}
}

// PostponeDeadline gives back the time that a request spent waiting on purpose.
func PostponeDeadline(ctx context.Context, by time.Duration) {
	if t := ticketOf(ctx); t != nil {
		t.readAt = t.readAt.Add(by)
	}
}
