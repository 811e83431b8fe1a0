package idempotency_test

import (
	"strings"
	"testing"

	"onceward/internal/idempotency"
)

var longest = strings.Repeat("k", 255)

// headerKeys maps a header to its key, or to "" if it is refused.
var headerKeys = map[string]string{
	"abc": "abc", `"abc"`: "abc", `a"b\c d`: `a"b\c d`, `"a\"b\\c d"`: `a"b\c d`, `" a "`: " a ", "...": "...",
	longest: longest, `"` + longest + `"`: longest, longest + "k": "",
	"": "", `""`: "", `"  "`: "", ".": "", `".."`: "", "clé": "", "a\tb": "", "a\x7f": "",
	`"`: "", `"abc`: "", `"abc\"`: "", `"abc\`: "", `"a\bc"`: "", `"a", "b"`: "", `"a"b`: "",
	"k, k": "k", "k, k, k": "k", `"k","k"`: "k", `"k", "k"`: "k", `"k, k"`: "k", `"abc";v=1`: "abc", `"k";a="b,c", "k";d`: "k",
	"7,7": "7,7", "a, b": "a, b", "a, b, a, b": "a, b", "k, k, j": "k, k, j", longest + ", " + longest: longest,
}

func TestHeaderKey(t *testing.T) {
	for header, want := range headerKeys {
		if got, err := idempotency.HeaderKey([]string{header}); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", header, got, err)
		}
	}
	if got, _ := idempotency.HeaderKey([]string{"a", `"a"`}); got != "a" {
		t.Errorf("two equal lines: got %q", got)
	}
	if _, err := idempotency.HeaderKey([]string{"a", "b"}); err == nil {
		t.Error("two different lines were accepted")
	}
}

func TestMemberKey(t *testing.T) {
	hundred := strings.Repeat("é", 100)
	for member, want := range map[string]string{
		`"abc"`: "abc", `"\"abc\""`: `"abc"`, `"` + hundred + `"`: hundred, `"` + hundred + `x"`: "",
		`""`: "", `" \u00a0"`: "", `"."`: "", `"a\n"`: "", `"a\u0085"`: "", `7`: "", `"k, k"`: "k", `["a"]`: "",
	} {
		if got, err := idempotency.MemberKey(parse(member)); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", member, got, err)
		}
	}
}

func FuzzAnAcceptedKeyIsTheSameQuotedAndInAPath(f *testing.F) {
	for header := range headerKeys {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		key, err := idempotency.HeaderKey([]string{header})
		if err != nil {
			return
		}
		quoted, _ := idempotency.HeaderKey([]string{`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(key) + `"`})
		inPath, _ := idempotency.PathKey(key)
		if key == "" || quoted != key || inPath != key {
			t.Errorf("%q is %q quoted, and %q in a path", key, quoted, inPath)
		}
	})
}
