package tokens_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/tokens"
)

func add(t *testing.T, path string, grant tokens.Grant) string {
	t.Helper()
	token, err := tokens.Add(path, grant)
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
	writer, reader := tokens.Grant{Owner: "shop"}, tokens.Grant{Owner: "shop", ReadOnly: true}
	first := add(t, path, writer)
	edited := "\xef\xbb\xbf# Tokens\r\n\r\n\t" + strings.TrimSpace(read(t, path)) + "\r\n# No line end"
	testkit.Must(t, os.WriteFile(path, []byte(edited), 0o600))
	testkit.Must(t, os.Chmod(path, 0o644))
	second := add(t, path, reader)

	file, err := tokens.Load(path)
	testkit.Must(t, err)
	hash := strings.Fields(edited)[4]
	for token, want := range map[string]tokens.Grant{first: writer, second: reader, "": {}, first + "0": {}, hash: {}} {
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
	token := add(t, path, tokens.Grant{Owner: "shop"})
	good := read(t, path)
	file, err := tokens.Load(path)
	testkit.Must(t, err)

	for _, line := range []string{
		token, "shop read-write " + token, "shop read-write sha256:abcd",
		strings.Replace(good, "read-write", "write", 1), strings.Replace(good, "shop", "sh/op", 1), strings.Replace(good, "shop", "other", 1),
	} {
		testkit.Must(t, os.WriteFile(path, []byte(good+"\n"+line), 0o600))
		_, addErr := tokens.Add(path, tokens.Grant{Owner: "new"})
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
		if _, err := tokens.Add(filepath.Join(t.TempDir(), "tokens"), tokens.Grant{Owner: owner}); err == nil {
			t.Errorf("%q was accepted", owner)
		}
	}
}
