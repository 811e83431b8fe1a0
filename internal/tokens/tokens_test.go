package tokens_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/tokens"
)

func add(t *testing.T, path string, caller tokens.Caller) string {
	t.Helper()
	token, err := tokens.Add(path, caller)
	testkit.Must(t, err)
	return token
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(content)
}

func TestAFileThatWasEditedByHandStillWorks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	writer, reader := tokens.Caller{Owner: "shop", Scopes: tokens.Default}, tokens.Caller{Owner: "shop", Name: "Front desk", Scopes: tokens.Read}
	first := add(t, path, writer)
	edited := "\xef\xbb\xbf# Tokens\r\n\r\n\t" + strings.TrimSpace(read(t, path)) + "\r\n# No line end"
	testkit.Must(t, os.WriteFile(path, []byte(edited), 0o600))
	testkit.Must(t, os.Chmod(path, 0o644))
	second := add(t, path, reader)

	file, err := tokens.Load(path)
	testkit.Must(t, err)
	hash := strings.Fields(edited)[4]
	for token, want := range map[string]tokens.Caller{first: writer, second: reader, "": {}, first + "0": {}, hash: {}} {
		if got, ok := file.Check(token); got != want || ok != (want.Owner != "") {
			t.Errorf("%q: got %v, %v", token, got, ok)
		}
	}
	info, err := os.Stat(path)
	testkit.Must(t, err)
	testkit.Equal(t, "permissions", info.Mode().Perm(), 0o600)
	testkit.Equal(t, "the file holds a token", strings.Contains(read(t, path), strings.TrimPrefix(second, "onceward_")), false)
}

func TestABrokenLineIsNamedButNotQuotedAndChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	token := add(t, path, tokens.Caller{Owner: "shop", Scopes: tokens.Default})
	good := read(t, path)
	file, err := tokens.Load(path)
	testkit.Must(t, err)

	for _, line := range []string{
		token, "shop read-write " + token, "shop read-write sha256:abcd",
		strings.Replace(good, "read,write", "everything", 1), strings.Replace(good, "shop", "sh/op", 1), strings.Replace(good, "shop", "other", 1),
	} {
		testkit.Must(t, os.WriteFile(path, []byte(good+"\n"+line), 0o600))
		_, addErr := tokens.Add(path, tokens.Caller{Owner: "new", Scopes: tokens.Default})
		for _, err := range []error{file.Reload(), addErr} {
			if message := fmt.Sprint(err); !strings.Contains(message, "line 3") || strings.Contains(message, token) {
				t.Errorf("%q: got %q", line, message)
			}
		}
		_, stillValid := file.Check(token)
		testkit.Equal(t, "the old token holds", stillValid, true)
		testkit.Equal(t, "the file", read(t, path), good+"\n"+line)
	}
}

func TestAnOwnerCannotSmuggleInALine(t *testing.T) {
	for _, owner := range []string{"", "two words", "a\nb", "a\n", "#a"} {
		if _, err := tokens.Add(filepath.Join(t.TempDir(), "tokens"), tokens.Caller{Owner: owner, Scopes: tokens.Default}); err == nil {
			t.Errorf("%q was accepted", owner)
		}
	}
}

func TestANameIsUniqueForItsOwnerAndStaysOnItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	add(t, path, tokens.Caller{Owner: "shop", Name: "till", Scopes: tokens.Default})
	add(t, path, tokens.Caller{Owner: "rival", Name: "till", Scopes: tokens.Default})
	for _, name := range []string{"till", "a\nshop read-write", " padded", strings.Repeat("n", 300)} {
		if _, err := tokens.Add(path, tokens.Caller{Owner: "shop", Name: name, Scopes: tokens.Default}); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestRevokingKeepsEveryOtherLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	hash := func(digit string) string { return " sha256:abc" + strings.Repeat(digit, 61) }
	kept := "# The shop\r\nrival read-write" + hash("1") + " till\n\nshop read-only" + hash("2") + "\n"
	testkit.Must(t, os.WriteFile(path, []byte(kept+"shop read,ship"+hash("3")+" till\nshop read-write"+hash("4")+"\n"), 0o600))

	for wrong, says := range map[string]string{"abc": "several", "abc1": "no token", "tilt": "no token"} {
		testkit.Equal(t, wrong+" is refused", strings.Contains(fmt.Sprint(tokens.Revoke(path, "shop", wrong)), says), true)
	}
	testkit.Must(t, tokens.Revoke(path, "shop", "till"))
	testkit.Must(t, tokens.Revoke(path, "shop", "abc4"))
	testkit.Equal(t, "the file", read(t, path), kept)
}

func TestChangesAtOnceLoseNoLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	testkit.Together(20, func(i int) string {
		return add(t, path, tokens.Caller{Owner: "shop", Name: fmt.Sprint("till ", i), Scopes: tokens.Default})
	})
	testkit.Equal(t, "lines", strings.Count(read(t, path), "\n"), 20)
}

// On a simulated clock.
func TestAChangeIsNoticedWithinTwoSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "tokens")
		token := add(t, path, tokens.Caller{Owner: "shop", Name: "till", Scopes: tokens.Default})
		file, err := tokens.Load(path)
		testkit.Must(t, err)
		go file.Watch(t.Context(), func(error) {})
		synctest.Wait()
		testkit.Must(t, tokens.Revoke(path, "shop", "till"))
		time.Sleep(2 * time.Second)
		_, valid := file.Check(token)
		testkit.Equal(t, "the revoked token is valid", valid, false)
	})
}

func TestAStoredAliasGainsNoScopeAndMetricsStandAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	testkit.Must(t, os.WriteFile(path, []byte("shop read-write sha256:"+strings.Repeat("1", 64)), 0o600))
	entries, err := tokens.List(path)
	testkit.Must(t, err)
	testkit.Equal(t, "the scopes", entries[0].Scopes.String(), "read,write,ship")
	_, err = tokens.ParseScopes("metrics,write")
	testkit.Equal(t, "metrics beside another is refused", err != nil, true)
}
