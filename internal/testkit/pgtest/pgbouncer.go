package pgtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"

	"onceward/internal/testkit"
)

// PgBouncer puts a pooler in transaction mode before the database, and returns
// its URL. It takes its server connections in turn, so session state would show.
func PgBouncer(t testing.TB, database string, poolSize int) string {
	t.Helper()
	program := find(t, "pgbouncer", "/usr/sbin/pgbouncer", "pgbouncer")
	target, err := pgx.ParseConfig(database)
	testkit.Must(t, err)
	port, err := testkit.FreePort()
	testkit.Must(t, err)

	settings := filepath.Join(t.TempDir(), "pgbouncer.ini")
	testkit.Must(t, os.WriteFile(settings, fmt.Appendf(nil, `[databases]
%s = host=%s port=%d user=%s password='%s'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = %d
server_round_robin = 1
`, target.Database, target.Host, target.Port, target.User, target.Password, port, poolSize), 0o600))

	command := exec.Command(program, settings)
	if os.Geteuid() == 0 {
		command = exec.Command(program, "-u", "postgres", settings)
	}
	testkit.Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	address := "127.0.0.1:" + port
	testkit.Eventually(t, "PgBouncer listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return via(t, database, address)
}
