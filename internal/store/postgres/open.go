// Package postgres keeps the store in a PostgreSQL database that replicas share.
// It needs no session state, so it works through PgBouncer in transaction mode.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"onceward/internal/store/sqlstore"
)

// connectTimeout is for each host. It is short, so that a request can still
// reach the next host after one that is frozen.
const connectTimeout = 2 * time.Second

// errURL stands in for the parser's errors, which may quote the password.
var errURL = errors.New("the PostgreSQL URL is not valid: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
	"percent-encode any of @ : / ? # % in the password, and check its parameters and the files that they name")

// Open connects to the database at url, and creates or upgrades its tables as
// needed. No error of this package holds a password.
func Open(ctx context.Context, url string, options sqlstore.Options) (*sqlstore.Store, error) {
	options = options.WithDefaults()
	e, err := open(ctx, url, options, func(conn *pgx.Conn, format int64) error {
		if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
			options.Logger.Warn("the database is not in UTF8, so it may refuse some keys and order IDs; create it with ENCODING 'UTF8'", "encoding", encoding)
		}
		if err := migrate(ctx, conn, format, options); err != nil {
			return err
		}
		return noticeRestore(ctx, conn, options)
	})
	if err != nil {
		return nil, err
	}
	return sqlstore.New(ctx, e, options)
}

// OpenTarget opens the database that a copy goes to. It creates the tables, but upgrades none.
func OpenTarget(ctx context.Context, url string) (sqlstore.Engine, error) {
	options := sqlstore.Options{}.WithDefaults()
	return open(ctx, url, options, func(conn *pgx.Conn, format int64) error {
		if format != 0 && format != sqlstore.Format {
			return sqlstore.ErrNotUpgraded
		}
		return migrate(ctx, conn, format, options)
	})
}

// OpenSource opens the database that a copy comes from, and changes nothing.
func OpenSource(ctx context.Context, url string) (sqlstore.Engine, error) {
	return open(ctx, url, sqlstore.Options{}.WithDefaults(), func(conn *pgx.Conn, format int64) error {
		if err := sqlstore.RequireCurrent(format); err != nil {
			return err
		}
		return checkWhole(ctx, conn)
	})
}

func open(ctx context.Context, url string, options sqlstore.Options, prepare func(conn *pgx.Conn, format int64) error) (sqlstore.Engine, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("%s: check the URL, that the database is running, and that the URL names its primary: %w", Describe(url), err)
	}
	defer func() { _ = conn.Close(ctx) }()
	format, err := readFormat(ctx, conn)
	if err == nil {
		err = prepare(conn, format)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Describe(url), err)
	}
	return newEngine(context.WithoutCancel(ctx), config, options)
}

// Describe names the database at url, without its credentials.
func Describe(url string) string {
	config, err := parse(url)
	if err != nil {
		return "PostgreSQL"
	}
	return fmt.Sprintf("PostgreSQL database %s at %s", config.ConnConfig.Database, strings.Join(hosts(config.ConnConfig), ","))
}

func hosts(c *pgx.ConnConfig) []string {
	all := []string{net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port)))}
	for _, fallback := range c.Fallbacks {
		all = append(all, net.JoinHostPort(fallback.Host, strconv.Itoa(int(fallback.Port))))
	}
	return slices.Compact(all) // pgx lists a host twice if it may try both with and without TLS.
}

func parse(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	// A password that is not percent-encoded can end up in a host or the database.
	if err != nil || strings.Contains(strings.Join(hosts(config.ConnConfig), "")+config.ConnConfig.Database, "@") {
		return nil, errURL
	}
	c := config.ConnConfig
	// Unnamed statements leave nothing on a pooled connection, and are planned
	// for their values and for the tables as large as they are now.
	c.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	c.DescriptionCacheCapacity = 256
	if c.ConnectTimeout == 0 {
		c.ConnectTimeout = connectTimeout
	}
	if c.RuntimeParams["application_name"] == "" {
		c.RuntimeParams["application_name"] = "onceward"
	}
	// A standby would give false answers, so target_session_attrs is overruled. A
	// lone primary that is read-only is accepted, because it can still serve reads.
	c.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
	if len(hosts(c)) > 1 {
		c.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	c.OnNotice = noteCancelledWait
	// A ping to a frozen server would use up a request's time. A dead connection is retried instead.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	return config, nil
}
