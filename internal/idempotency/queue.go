package idempotency

import (
	"context"
	"sync"
)

// queues lets the attempts that change one thing take turns in this process.
// Otherwise all would decide at once, and all but one would have to decide again.
type queues struct {
	mu     sync.Mutex
	byName map[Key]*queue
}

type queue struct {
	turn    chan struct{} // Whoever has sent to it has the turn.
	members int
}

// await returns once the attempt has the turn, or with ctx's error.
func (q *queues) await(ctx context.Context, name Key) (release func(), err error) {
	own := q.count(name, +1)
	select {
	case own.turn <- struct{}{}:
		return func() {
			<-own.turn
			q.count(name, -1)
		}, nil
	case <-ctx.Done():
		q.count(name, -1)
		return nil, ctx.Err()
	}
}

// count keeps a queue for as long as it has members.
func (q *queues) count(name Key, change int) *queue {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := q.byName[name]
	if own == nil {
		own = &queue{turn: make(chan struct{}, 1)}
		q.byName[name] = own
	}
	if own.members += change; own.members == 0 {
		delete(q.byName, name)
	}
	return own
}
