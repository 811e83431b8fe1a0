package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

func TestMain(m *testing.M) {
	defer pgtest.StopShared()
	defer servertest.RemoveBinary()
	m.Run()
}

type variables map[string]string

func (v variables) process(stdout *bytes.Buffer) process {
	return process{getenv: func(name string) string { return v[name] }, stdout: stdout, stderr: &bytes.Buffer{}}
}

// run runs a command line that ends by itself. A server that starts by mistake is stopped.
func (v variables) run(t *testing.T, args ...string) (string, error) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var stdout bytes.Buffer
	err := run(ctx, args, v.process(&stdout))
	return stdout.String(), err
}

func (v variables) succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, err := v.run(t, args...)
	testkit.Must(t, err)
	return stdout
}

func (v variables) fail(t *testing.T, says string, args ...string) {
	t.Helper()
	if _, err := v.run(t, args...); !strings.Contains(fmt.Sprint(err), says) || strings.Contains(fmt.Sprint(err), "hush") {
		t.Errorf("%v %v: got %v, want an error that says %q", v, args, err, says)
	}
}

var none variables

var secret = "whsec_" + strings.Repeat("A", 32)

func TestFlagsWinOverVariablesAndVariablesOverDefaults(t *testing.T) {
	read := func(v variables, args ...string) string {
		s, err := readSettings(args, v.process(nil))
		testkit.Must(t, err)
		return fmt.Sprintln(s.addr, s.store, s.demo, s.keyRetention, s.duplicateWait, s.maxInFlight, s.tokens, s.allowAnonymous, s.logLevel, s.logFormat)
	}
	all := variables{
		"ONCEWARD_ADDR": ":9", "ONCEWARD_STORE": "sqlite:x", "ONCEWARD_DEMO": "true", "ONCEWARD_KEY_RETENTION": "1s",
		"ONCEWARD_DUPLICATE_WAIT": "0", "ONCEWARD_MAX_IN_FLIGHT": "7", "ONCEWARD_TOKENS": "t", "ONCEWARD_ALLOW_ANONYMOUS": "true",
		"ONCEWARD_LOG_LEVEL": "warn", "ONCEWARD_LOG_FORMAT": "json",
	}
	testkit.Equal(t, "defaults", read(none), "127.0.0.1:8080 sqlite:onceward.db false 0s 2s 1024  false INFO text\n")
	testkit.Equal(t, "the demo's", read(none, "-demo"), "127.0.0.1:8080 memory true 0s 2s 1024  false INFO text\n")
	testkit.Equal(t, "variables", read(all), ":9 sqlite:x true 1s 0s 7 t true WARN json\n")
	all["ONCEWARD_MAX_IN_FLIGHT"] = "not even read"
	testkit.Equal(t, "flags", read(all, "-demo=false", "-max-in-flight", "1024", "-store=memory"), ":9 memory false 1s 0s 1024 t true WARN json\n")
}

func TestABadSettingIsNamed(t *testing.T) {
	taken := httptest.NewServer(http.NotFoundHandler())
	defer taken.Close()
	for _, bad := range [][2]string{
		{"addr", "8080"}, {"addr", taken.Listener.Addr().String()}, {"demo", "maybe"},
		{"store", "mysql://u:hush@127.0.0.1/x"}, {"store", "sqlite:"}, {"store", "sqlite:" + t.TempDir()}, {"store", "postgres://u:hush@127.0.0.1:1/x"},
		{"key-retention", "7d"}, {"key-retention", "999ms"}, {"duplicate-wait", "-1s"}, {"max-in-flight", "0"},
		{"tokens", filepath.Join(t.TempDir(), "absent")}, {"log-level", "loud"}, {"log-format", "xml"},
	} {
		v := variables{"ONCEWARD_ADDR": "127.0.0.1:0", "ONCEWARD_STORE": "memory"}
		v.fail(t, "-"+bad[0], "-"+bad[0]+"="+bad[1])
		v[variable(bad[0])] = bad[1]
		v.fail(t, variable(bad[0]))
	}
	none.fail(t, "use forever, or a duration", "-key-retention", "0")
	variables{"ONCEWARD_TOKEN": "hush"}.fail(t, "ONCEWARD_TOKENS", "-addr", "127.0.0.1:0", "-store", "memory")
	none.fail(t, "-colour", "-colour")
	none.fail(t, `"bakup"`, "bakup")
	none.fail(t, "no subcommand", "postgres://u:hush@127.0.0.1/x")
	none.fail(t, "unexpected argument", "-demo", "false")
}

func TestListeningBeyondLoopbackNeedsAChoice(t *testing.T) {
	for _, addr := range []string{":8080", "0.0.0.0:8080", "[::]:8080"} {
		_, err := readSettings([]string{"-addr", addr}, none.process(nil))
		if message := fmt.Sprint(err); !strings.Contains(message, "ONCEWARD_TOKENS") || !strings.Contains(message, "ONCEWARD_ALLOW_ANONYMOUS=true") {
			t.Errorf("%s: got %v", addr, err)
		}
	}
}

func TestVersionAndHelp(t *testing.T) {
	if fields := strings.Fields(none.succeed(t, "version")); len(fields) != 2 || fields[0] != "onceward" {
		t.Errorf("got %q", fields)
	}
	help, _ := none.run(t, "-help")
	testkit.Equal(t, "the help lists the flags", strings.Contains(help, "-duplicate-wait duration"), true)
}

func TestHealthcheck(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	server := servertest.Start(t, "-store", database.Database(t))
	address := strings.TrimPrefix(server.URL(), "http://")
	none.succeed(t, "healthcheck", "-addr", address)
	variables{"ONCEWARD_ADDR": strings.TrimPrefix(address, "127.0.0.1")}.succeed(t, "healthcheck")
	testkit.Equal(t, "the log holds the password", strings.Contains(server.Log(), pgtest.Password), false)

	testkit.Must(t, database.Crash())
	none.fail(t, "503", "healthcheck", "-addr", address)
	server.Stop(os.Kill)
	none.fail(t, "not ready", "healthcheck", "-addr", address)
}

func TestBackupNeverOverwritesAndLeavesNoPartialFile(t *testing.T) {
	t.Parallel()
	server, folder := servertest.Start(t), t.TempDir()
	first := clientOf(t, server).Create("key", apitest.Draft)
	live, backup, junk := "sqlite:"+filepath.Join(server.Dir(), "onceward.db"), filepath.Join(folder, "backup.db"), filepath.Join(t.TempDir(), "junk")
	testkit.Must(t, os.WriteFile(junk, []byte(strings.Repeat("junk", 99)), 0o600))

	none.fail(t, "exists", "backup", "-store", live, "-to", junk)
	none.fail(t, "not a database", "backup", "-store", "sqlite:"+junk, "-to", backup)
	none.fail(t, "no such file", "backup", "-store", "sqlite:"+filepath.Join(folder, "absent.db"), "-to", backup)
	none.fail(t, "cannot write", "backup", "-store", live, "-to", filepath.Join(folder, "absent", "backup.db"))
	none.fail(t, "pg_dump", "backup", "-store", "postgres://u:hush@127.0.0.1/x", "-to", backup)
	none.fail(t, "-to", "backup", "-store", live)
	variables{"ONCEWARD_STORE": live}.succeed(t, "backup", "-to", backup)

	files, _ := os.ReadDir(folder)
	testkit.Equal(t, "files", len(files), 1)
	clientOf(t, servertest.Start(t, "-store", "sqlite:"+backup)).Create("key", apitest.Draft).Replays(first)
}

func TestTheRelayRefusesToStartWithABadSetting(t *testing.T) {
	folder := t.TempDir()
	damaged := filepath.Join(folder, "damaged")
	testkit.Must(t, os.WriteFile(damaged, nil, 0o600))
	nowhere := httptest.NewServer(http.NotFoundHandler())
	defer nowhere.Close()
	relay := func(more ...string) []string {
		return append([]string{"relay", "-from", nowhere.URL, "-to", nowhere.URL, "-cursor", filepath.Join(folder, "cursor")}, more...)
	}
	none.fail(t, "ONCEWARD_WEBHOOK_SECRET is not set", relay()...)
	variables{"ONCEWARD_WEBHOOK_SECRET": secret + " whsec_hush"}.fail(t, "secret 2 in ONCEWARD_WEBHOOK_SECRET is malformed or too short", relay()...)
	for says, bad := range map[string][]string{
		"-to": {"-to", "ftp://u:hush@127.0.0.1/"}, "-from": {"-from", "127.0.0.1:8080"}, "order.shipped": {"-types", "order.sent"}, "-start": {"-start", "now"},
		"-skip": {"-skip", "7"}, "damaged": {"-cursor", damaged}, "cannot be written": {"-cursor", filepath.Join(folder, "absent", "cursor")},
	} {
		variables{"ONCEWARD_WEBHOOK_SECRET": secret}.fail(t, says, relay(bad...)...)
	}
}
