package sqlite

import (
	"context"
	"errors"
)

// A pool holds its idle connections. A nil one has yet to be opened.
type pool chan *conn

func newPool(size int) pool {
	p := make(pool, size)
	for range size {
		p <- nil
	}
	return p
}

func (p pool) take(ctx context.Context) (*conn, error) {
	select {
	case c, open := <-p:
		if !open {
			return nil, errors.New("the store is closed")
		}
		return c, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// close waits for the connections that are in use.
func (p pool) close() (err error) {
	for range cap(p) {
		if c := <-p; c != nil {
			err = errors.Join(err, c.close())
		}
	}
	close(p)
	return err
}
