// Package postgres keeps the store in a PostgreSQL database that replicas share.
// It needs no session state, so it works through PgBouncer in transaction mode.
package postgres

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"onceward/internal/store/sqlstore"
)

//go:embed migrations
var migrations embed.FS

// database implements [sqlstore.Database]. Writes, key look-ups and the probe
// have a connection each, so that none of them queues behind other reads.
type database struct {
	readers, writer, lookups, probe *pgxpool.Pool
}

// errURL stands in for the parser's errors, which may quote the password.
var errURL = errors.New("the PostgreSQL URL is not valid: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
	"percent-encode any of @ : / ? # % in the password, and check its parameters and the files that they name")

// Open connects to the database at url and migrates it. Its errors hold no password.
func Open(ctx context.Context, url string, options sqlstore.Options) (*sqlstore.Store, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, config.ConnConfig); err != nil {
		return nil, fmt.Errorf("%s: %w", Describe(url), err)
	}
	var db database
	if db.readers, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	for pool, statements := range map[**pgxpool.Pool][]string{&db.writer: preparedToWrite, &db.lookups: preparedToLookUp, &db.probe: nil} {
		single := config.Copy()
		single.MaxConns, single.MinConns, single.MinIdleConns = 1, 0, 0
		if statements != nil {
			single.AfterConnect = preparing(statements)
		}
		if *pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), single); err != nil {
			return nil, err
		}
	}
	return sqlstore.New(&db, options), nil
}

// Describe names the database at url, without its credentials.
func Describe(url string) string {
	config, err := parse(url)
	if err != nil {
		return "PostgreSQL"
	}
	c := config.ConnConfig
	return fmt.Sprintf("PostgreSQL database %s at %s", c.Database, net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))))
}

func parse(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	// A password that is not percent-encoded can end up in the host or the database.
	if err != nil || strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") {
		return nil, errURL
	}
	c := config.ConnConfig
	// Unnamed statements leave nothing on a pooled connection, and are planned
	// for their values and for the tables as large as they are now.
	c.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	c.DescriptionCacheCapacity = 64
	if c.ConnectTimeout == 0 {
		c.ConnectTimeout = sqlstore.DefaultDeadline
	}
	if c.RuntimeParams["application_name"] == "" {
		c.RuntimeParams["application_name"] = "onceward"
	}
	return config, nil
}

// migrate locks by a lease in a table, as an advisory lock is session state.
func migrate(ctx context.Context, config *pgx.ConnConfig) (err error) {
	db := stdlib.OpenDB(*config)
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := db.PingContext(ctx); err != nil {
		return fmt.Errorf("check the URL, and that the database is running: %w", err)
	}
	locker, err := lock.NewPostgresTableLocker(
		lock.WithTableLeaseDuration(10*time.Second),
		lock.WithTableHeartbeatInterval(2*time.Second),
		lock.WithTableLockTimeout(100*time.Millisecond, 6000))
	if err != nil {
		return err
	}
	return sqlstore.Migrate(ctx, db, goose.DialectPostgres, migrations, goose.WithLocker(locker))
}

// Close does not wait for long: pgx gives a frozen server 15 seconds, and a
// shutdown has less.
func (d *database) Close() error {
	closed := make(chan struct{})
	go func() {
		d.readers.Close()
		d.writer.Close()
		d.lookups.Close()
		d.probe.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
	return nil
}
