package sqlite

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
)

const listConnections = 4

var slowConnections = int64(listConnections + sqlstore.LongReads.Connections)

// An engine implements [sqlstore.Engine]. The file is in WAL mode, so readers never wait for the writer.
type engine struct {
	path   string
	files  *files // Nil if the engine only reads.
	writer pool
	probe  pool
	pools  map[*sqlstore.Pool]pool

	overgrownWAL int64 // Past this size, overlapping readers are keeping the WAL from starting over.
	lastTrim     time.Time
	walWasHeld   bool
	// slowReads counts the running statements of lists and long reads, so that ForgetOldRows can wait until there is none.
	slowReads *semaphore.Weighted
	damage    atomic.Pointer[error] // Once SQLite has called the file corrupt, it stays so.
}

func newEngine(path string, writer *conn, files *files) *engine {
	e := &engine{
		path: path, files: files, writer: make(pool, 1), probe: newPool(1), pools: map[*sqlstore.Pool]pool{},
		overgrownWAL: 2 * walLimit, slowReads: semaphore.NewWeighted(slowConnections),
	}
	e.writer <- writer
	for _, kind := range sqlstore.Pools {
		e.pools[kind] = newPool(cmp.Or(kind.Connections, listConnections))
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
	if p == e.pools[sqlstore.ListReads] || p == e.pools[sqlstore.LongReads] {
		if err := e.slowReads.Acquire(ctx, 1); err != nil {
			return err
		}
		defer e.slowReads.Release(1)
	}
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
	return cmp.Or(e.files.check(), e.noteDamage(classify(err)))
}

func (e *engine) noteDamage(err error) error {
	if errors.Is(err, store.ErrDamaged) {
		e.damage.CompareAndSwap(nil, &err)
	}
	return err
}

func (*engine) Dialect() sqlstore.Dialect {
	return sqlstore.Dialect{
		Proof:        sqlstore.NoProof, // A commit is visible only once it is flushed.
		Positions:    func(list string) string { return "SELECT value AS position FROM json_each('[' || " + list + " || ']')" },
		SortsMatches: true, ListConnections: listConnections,
	}
}

// CheckClock has nothing to compare, since SQLite uses this process's clock.
func (*engine) CheckClock(context.Context) error { return nil }

func (e *engine) IsRestored(ctx context.Context) (restored bool, err error) {
	err = e.read(ctx, e.probe, func(c *conn) (err error) {
		restored, err = isBackup(ctx, c)
		return err
	})
	return restored, err
}

func (e *engine) Query(ctx context.Context, kind *sqlstore.Pool, q sqlstore.Query) error {
	return e.read(ctx, e.pools[kind], func(c *conn) error { return c.query(ctx, q) })
}

// LookUp takes one snapshot for all its keys, which is much quicker than one for each.
func (e *engine) LookUp(ctx context.Context, kind *sqlstore.Pool, l sqlstore.Lookup) error {
	return e.read(ctx, e.pools[kind], func(c *conn) error {
		t := &tx{ctx: context.WithoutCancel(ctx), conn: c}
		t.Exec("BEGIN")
		t.LookUp(l)
		t.Exec("COMMIT")
		return t.Flush()
	})
}

func (e *engine) Ping(ctx context.Context) error {
	err := e.read(ctx, e.probe, func(c *conn) error { return c.exec(ctx, "SELECT 1 FROM onceward_feeds LIMIT 1") })
	if e.files.check() != nil {
		return cmp.Or(e.salvageIfLost(ctx), err)
	}
	if damage := e.damage.Load(); damage != nil {
		return *damage
	}
	return err
}

// salvageIfLost writes nothing itself. Taking the writer is what moves the WAL's commits into a file that was lost.
func (e *engine) salvageIfLost(ctx context.Context) error {
	return e.write(ctx, func(*conn) error { return nil })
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
		err = e.noteDamage(use(c))
	}
	if lost := e.files.check(); lost != nil {
		e.files.salvage(context.WithoutCancel(ctx), c)
		return lost
	}
	return err
}

func (e *engine) Write(ctx context.Context, work func(sqlstore.Tx) error) error {
	return e.write(ctx, func(c *conn) error {
		e.trimWAL(context.WithoutCancel(ctx), c)
		c.trimCache(ctx, writerCacheKiB)
		return c.transact(ctx, work)
	})
}

func (e *engine) Load(ctx context.Context, work func(sqlstore.Tx) error) error {
	return e.Write(ctx, work)
}

func (e *engine) Sweep(ctx context.Context, now time.Time, limit int) (swept int, err error) {
	err = e.Write(ctx, func(tx sqlstore.Tx) error {
		tx.Exec("DELETE FROM onceward_keys WHERE digest IN (SELECT digest FROM onceward_keys WHERE expires_at <= ? AND "+sqlstore.Expiring+" LIMIT ?)", now.UnixMicro(), limit)
		tx.Query(sqlstore.Query{SQL: "SELECT changes()", Dest: []any{&swept}})
		return nil
	})
	if err != nil {
		return 0, err
	}
	return swept, nil
}

// Close closes the writer last, which folds the WAL into the file.
func (e *engine) Close() error {
	err := e.probe.close()
	for _, p := range e.pools {
		err = errors.Join(err, p.close())
	}
	_ = e.salvageIfLost(context.Background())
	return errors.Join(err, e.writer.close(), e.files.close())
}
