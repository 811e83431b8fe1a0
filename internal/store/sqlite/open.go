// Package sqlite keeps the store in one file: one writer that flushes each
// transaction, and a pool of readers beside it.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"onceward/internal/store/sqlstore"
)

//go:embed migrations
var migrations embed.FS

// applicationID marks a file as ours. It spells "ONCE".
const applicationID = 0x4f4e4345

const maxReaders = 4

// database implements [sqlstore.Database].
type database struct {
	*writer
	*readers
	probe *sql.DB
}

// Open opens the file at path, and creates or migrates it as needed. A file
// that it refuses is left as it was.
func Open(ctx context.Context, path string, options sqlstore.Options) (*sqlstore.Store, error) {
	db, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("SQLite file %s: %w", path, err)
	}
	return sqlstore.New(db, options), nil
}

func open(ctx context.Context, path string) (*database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite would fall back to reading only, and would let other users read a new file.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("it is not writable (%w): name a file in a folder that exists and that this user can write to", errors.Unwrap(err))
	}
	if err := errors.Join(file.Close(), prepare(ctx, path)); err != nil {
		return nil, err
	}
	// It is as durable as fsync, and spares the file system a flush of timestamps.
	// Where there is no such call, fsync stays.
	_, _ = driver.Fdatasync(true)
	writer, err := openWriter(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("it is not writable: %w", err)
	}
	return &database{writer, openReaders(path), connect(path, 1, "query_only(1)")}, nil
}

// prepare changes nothing until it knows that the file is empty or ours.
func prepare(ctx context.Context, path string) (err error) {
	db := connect(path, 1)
	defer func() { err = errors.Join(err, db.Close()) }()
	empty, err := identify(ctx, db)
	if err != nil {
		return err
	}
	if empty {
		if _, err := db.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d", applicationID)); err != nil {
			return fmt.Errorf("it or its folder is not writable: %w", err)
		}
	}
	return sqlstore.Migrate(ctx, db, goose.DialectSQLite3, migrations)
}

func identify(ctx context.Context, db *sql.DB) (empty bool, err error) {
	var id, tables int
	err = db.QueryRowContext(ctx, "SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id").Scan(&id, &tables)
	refusal, _ := errors.AsType[*driver.Error](err)
	switch {
	case refusal != nil && refusal.Code() == codes.SQLITE_READONLY_DIRECTORY:
		return false, errors.New("its folder is not writable, and SQLite keeps its log there: let this user write to the folder")
	case err != nil:
		return false, fmt.Errorf("it cannot be opened as a database: %w", err)
	case id != applicationID && (id != 0 || tables > 0):
		return false, errors.New("it is not an Onceward database, but another program's: name another file")
	default:
		return tables == 0, nil
	}
}

// connect returns a pool on an existing file. The pragmas are in the name,
// since each new connection needs them anew.
func connect(absolutePath string, size int, pragmas ...string) *sql.DB {
	name := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolutePath), "/"),
		RawQuery: url.Values{"mode": {"rw"}, "_pragma": append([]string{"busy_timeout(5000)"}, pragmas...)}.Encode(),
	}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		panic(err) // Open connects to nothing; it fails only for a driver that is not linked in.
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db
}

func (d *database) Ping(ctx context.Context) error {
	_, err := d.probe.ExecContext(ctx, "SELECT 1 FROM events LIMIT 1")
	return err
}

// Close closes the writer last, which folds the log into the file.
func (d *database) Close() error {
	return errors.Join(d.probe.Close(), d.readers.close(), d.writer.close())
}
