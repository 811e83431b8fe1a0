package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
)

// How a file is opened. Neither creates it.
const (
	readWrite = "rw"
	readOnly  = "ro"
)

// A conn is one connection with its prepared statements. One goroutine uses it at a time.
type conn struct {
	db       *sql.DB
	session  *sql.Conn
	prepared map[string]*sql.Stmt // Statements hold no values, so there are few.
}

func connect(ctx context.Context, absolutePath, mode string, pragmas ...string) (*conn, error) {
	name := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolutePath), "/"),
		RawQuery: url.Values{"mode": {mode}, "_pragma": append([]string{"busy_timeout(5000)"}, pragmas...)}.Encode(),
	}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	session, err := db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &conn{db, session, map[string]*sql.Stmt{}}, nil
}

func (c *conn) statement(ctx context.Context, text string) (statement *sql.Stmt, err error) {
	if statement = c.prepared[text]; statement == nil {
		if statement, err = c.session.PrepareContext(ctx, text); err == nil {
			c.prepared[text] = statement
		}
	}
	return statement, err
}

func (c *conn) exec(ctx context.Context, text string, args ...any) error {
	statement, err := c.statement(ctx, text)
	if err == nil {
		_, err = statement.ExecContext(ctx, args...)
	}
	return err
}

func (c *conn) query(ctx context.Context, q sqlstore.Query) error {
	statement, err := c.statement(ctx, q.SQL)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(ctx, q.Args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(q.Dest...); err == nil && q.Each != nil {
			err = q.Each()
		}
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

// lookUp runs the statement for each key, since SQLite has no round trips to save.
func (c *conn) lookUp(ctx context.Context, l sqlstore.Lookup) error {
	var i int
	q := sqlstore.Query{SQL: l.SQL, Dest: l.Dest, Each: func() error {
		l.Found(i)
		return nil
	}}
	for i, q.Args = range l.Keys {
		if err := c.query(ctx, q); err != nil {
			return err
		}
	}
	return nil
}

// transact runs work in one transaction. ctx bounds only the wait for the lock.
// Watching it would cost each statement a goroutine.
func (c *conn) transact(ctx context.Context, work func(sqlstore.Tx) error) error {
	t := &tx{ctx: context.WithoutCancel(ctx), conn: c}
	err := c.exec(ctx, "BEGIN IMMEDIATE")
	if err == nil {
		err = work(t)
	}
	if err == nil {
		t.Exec("COMMIT")
		err = t.Flush()
	}
	if err != nil {
		// This fails, harmlessly, where SQLite has rolled back by itself.
		_ = c.exec(t.ctx, "ROLLBACK")
	}
	return classify(err)
}

// checkpoint moves the WAL into the file and empties it. It reports false if
// a reader was still using the WAL when the wait was over.
func (c *conn) checkpoint(ctx context.Context, waitMilliseconds int) (emptied bool, err error) {
	var busy, frames, moved int
	if _, err = c.session.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", waitMilliseconds)); err == nil {
		err = c.query(ctx, sqlstore.Query{SQL: "PRAGMA wal_checkpoint(TRUNCATE)", Dest: []any{&busy, &frames, &moved}})
	}
	_, restoreErr := c.session.ExecContext(ctx, "PRAGMA busy_timeout = 5000")
	return err == nil && busy == 0, classify(errors.Join(err, restoreErr))
}

func (c *conn) close() (err error) {
	for _, statement := range c.prepared {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.session.Close(), c.db.Close())
}

// resultCode returns SQLite's extended code for err, or 0. The low byte is the primary code.
func resultCode(err error) int {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Code()
	}
	return 0
}

func classify(err error) error {
	switch code := resultCode(err); {
	// A full disk is SQLITE_FULL. A quota or a limit on file size is an error of writing.
	case code == codes.SQLITE_FULL, code == codes.SQLITE_IOERR_WRITE, code == codes.SQLITE_IOERR_SHMSIZE:
		return fmt.Errorf("%w (%w)", store.ErrNoRoom, err)
	case code&0xff == codes.SQLITE_CORRUPT, code == codes.SQLITE_NOTADB:
		return fmt.Errorf("%w (%w)", store.ErrDamaged, err)
	case code&0xff == codes.SQLITE_CONSTRAINT, code == codes.SQLITE_TOOBIG:
		return fmt.Errorf("%w: %w", sqlstore.ErrRejected, err)
	default:
		return err
	}
}
