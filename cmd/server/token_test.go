package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
)

func TestTokensAreReloadedOnHangUp(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "tokens")
	none.fail(t, "-owner", "token", "-file", file)
	first := strings.TrimSuffix(none.succeed(t, "token", "-file", file, "-owner", "shop"), "\n")
	server := servertest.Start(t, "-store", "memory", "-tokens", file)
	c := clientOf(t, server)
	reload := func(says string) {
		server.Signal(syscall.SIGHUP)
		testkit.Eventually(t, "the log says "+says, func() bool { return strings.Contains(server.Log(), says) })
	}

	testkit.Must(t, os.WriteFile(file, []byte("# Broken\n"+first), 0o600))
	reload("line 2")
	c.As(first).NewOrder()
	none.fail(t, "line 2", "-tokens", file)

	testkit.Must(t, os.Remove(file))
	second := strings.TrimSpace(variables{"ONCEWARD_TOKENS": file}.succeed(t, "token", "-owner", "shop", "-read-only"))
	reload("reloaded")
	c.As(first).Get("/api/orders").Refused(401, "unauthorized")
	c.As(second).Void("key").Refused(403, "forbidden")
	c.As(second).Stored(1, 1)
	testkit.Equal(t, "the log holds a token", strings.Contains(server.Log(), first), false)
}

func TestATokenIsMadeListedAndRevokedUnderARunningServer(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "tokens")
	v := variables{"ONCEWARD_TOKENS": file}
	v.succeed(t, "token", "-owner", "shop")
	c := clientOf(t, servertest.Start(t, "-store", "memory", "-tokens", file))

	token := strings.TrimSpace(v.succeed(t, "token", "-owner", "shop", "-name", "warehouse", "-scope", "ship"))
	testkit.Eventually(t, "the new token works", func() bool { return c.As(token).Get("/api/me").At("scopes") == `["read","ship"]` })
	listed := v.succeed(t, "token", "-list")
	testkit.Equal(t, "the list", regexp.MustCompile(`shop +warehouse +read,ship +[0-9a-f]{12}\n`).MatchString(listed), true)

	v.fail(t, "already has", "token", "-owner", "shop", "-name", "warehouse")
	v.fail(t, "-scope", "token", "-owner", "shop", "-scope", "admin")
	v.fail(t, "-revoke", "token", "-owner", "shop", "-revoke", "")
	v.succeed(t, "token", "-owner", "shop", "-revoke", "warehouse")
	testkit.Eventually(t, "the token is refused", func() bool { return c.As(token).Get("/api/me").Status == 401 })
}
