package sqlite

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"onceward/internal/store/sqlstore"
)

// logLimit is where SQLite checkpoints by itself: 16,000 pages. It is high
// because each checkpoint stalls a batch.
const logLimit = 64 << 20

const listConnections = 4

// An engine implements [sqlstore.Engine]. The file is in WAL mode, so readers never wait for the writer.
type engine struct {
	path   string
	files  *files // Nil if the engine only reads.
	writer pool
	probe  pool
	lanes  map[*sqlstore.Lane]pool

	overgrownLog int64 // Past this size, overlapping readers are keeping the log from starting over.
	lastTrim     time.Time
}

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

func newEngine(path string, writer *conn, files *files) *engine {
	e := &engine{path: path, files: files, writer: make(pool, 1), probe: newPool(1), lanes: map[*sqlstore.Lane]pool{}, overgrownLog: 2 * logLimit}
	e.writer <- writer
	for _, lane := range sqlstore.Lanes {
		e.lanes[lane] = newPool(cmp.Or(lane.Connections, listConnections))
	}
	return e
}

// read checks the files afterwards, so that nothing is replayed from one that is lost.
func (e *engine) read(ctx context.Context, p pool, use func(*conn) error) error {
	c, err := p.take(ctx)
	if err != nil {
		return err
	}
	defer func() { p <- c }()
	if c == nil {
		if err := e.files.check(); err != nil {
			return err
		}
		if c, err = connect(ctx, e.path, readOnly); err != nil {
			return err
		}
	}
	if err = use(c); err == nil {
		c.trimCache(ctx, readerCacheKiB)
	} else {
		_ = c.close() // It may have been left in a transaction.
		c = nil
	}
	return cmp.Or(e.files.check(), err)
}

func (e *engine) Query(ctx context.Context, lane *sqlstore.Lane, q sqlstore.Query) error {
	return e.read(ctx, e.lanes[lane], func(c *conn) error { return c.query(ctx, q) })
}

// LookUp takes one snapshot for all its keys, which is much quicker than one for each.
func (e *engine) LookUp(ctx context.Context, lane *sqlstore.Lane, l sqlstore.Lookup) error {
	return e.read(ctx, e.lanes[lane], func(c *conn) error {
		t := &tx{ctx: context.WithoutCancel(ctx), conn: c}
		t.Exec("BEGIN")
		t.LookUp(l)
		t.Exec("COMMIT")
		return t.Flush()
	})
}

func (e *engine) Ping(ctx context.Context) error {
	err := e.read(ctx, e.probe, func(c *conn) error { return c.exec(ctx, "SELECT 1 FROM onceward_owners LIMIT 1") })
	if e.files.check() != nil {
		return cmp.Or(e.write(ctx, func(*conn) error { return nil }), err) // This saves what can be saved.
	}
	return err
}

// write gives use the one connection that writes. It checks the files before,
// and again after, since they may be lost while a commit is under way.
func (e *engine) write(ctx context.Context, use func(*conn) error) error {
	c, err := e.writer.take(ctx)
	if err != nil {
		return err
	}
	defer func() { e.writer <- c }()
	if err = e.files.check(); err == nil {
		err = use(c)
	}
	if lost := e.files.check(); lost != nil {
		e.files.salvage(context.WithoutCancel(ctx), c)
		return lost
	}
	return err
}

func (e *engine) Write(ctx context.Context, work func(sqlstore.Tx) error) error {
	return e.write(ctx, func(c *conn) error {
		e.trimLog(context.WithoutCancel(ctx), c)
		c.trimCache(ctx, writerCacheKiB)
		return c.transact(ctx, work)
	})
}

func (e *engine) Load(ctx context.Context, work func(sqlstore.Tx) error) error {
	return e.Write(ctx, work)
}

// trimLog waits briefly for readers to leave an overgrown log. A long reader,
// such as a backup, outlasts the wait, so it is tried only now and then.
func (e *engine) trimLog(ctx context.Context, c *conn) {
	if time.Since(e.lastTrim) < 250*time.Millisecond {
		return
	}
	if info, err := os.Stat(logPath(e.path)); err == nil && info.Size() > e.overgrownLog {
		_, _ = c.checkpoint(ctx, 50)
	}
	e.lastTrim = time.Now()
}

func (e *engine) Sweep(ctx context.Context, now time.Time, limit int) (swept int, err error) {
	err = e.Write(ctx, func(tx sqlstore.Tx) error {
		tx.Exec("DELETE FROM onceward_keys WHERE digest IN (SELECT digest FROM onceward_keys WHERE expires_at <= ? LIMIT ?)", now.UnixMicro(), limit)
		tx.Query(sqlstore.Query{SQL: "SELECT changes()", Dest: []any{&swept}})
		return nil
	})
	if err != nil {
		return 0, err
	}
	return swept, nil
}

// ForgetOldRows cleans the word index, and then empties the log, which holds earlier versions of pages.
func (e *engine) ForgetOldRows(ctx context.Context) error {
	if err := e.renewSeparators(ctx); err != nil {
		return err
	}
	if err := e.zeroGaps(ctx); err != nil {
		return err
	}
	return e.write(ctx, func(c *conn) error {
		emptied, err := c.checkpoint(context.WithoutCancel(ctx), 200)
		if err == nil && !emptied {
			err = errors.New("a long reader, such as a backup, is using SQLite's log; it will be emptied when that ends")
		}
		return err
	})
}

// Close closes the writer last, which folds the log into the file.
func (e *engine) Close() error {
	err := e.probe.close()
	for _, p := range e.lanes {
		err = errors.Join(err, p.close())
	}
	// If the files are lost, this saves what can be saved.
	_ = e.write(context.Background(), func(*conn) error { return nil })
	return errors.Join(err, e.writer.close(), e.files.close())
}
