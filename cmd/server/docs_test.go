package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
)

// A walk is a block of shell commands in which lines "#> TEXT" say what the command before them prints.
var (
	shellBlock   = regexp.MustCompile("(?s)```sh\n(.*?)```")
	expectations = regexp.MustCompile(`(?m)(^#> .*\n)+`)
)

func TestTheWalksInTheDocs(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		testkit.Missing(t, "curl", "curl")
	}
	for page, want := range map[string]int{"README.md": 2, "docs/orders.md": 2, "docs/facts.md": 4, "docs/ledger.md": 3} {
		text, err := os.ReadFile("../../" + page)
		testkit.Must(t, err)
		server, walks := servertest.Start(t), 0
		for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
			if expectations.MatchString(block[1]) {
				walk(t, strings.ReplaceAll(block[1], "http://127.0.0.1:8080", server.URL()))
				walks++
			}
		}
		testkit.Equal(t, "walks in "+page, walks, want)
	}
}

func walk(t *testing.T, script string) {
	const divider = "END-OF-OUTPUT"
	shell := exec.Command("sh", "-ec", expectations.ReplaceAllString(script, "echo "+divider+"\n"))
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "no_proxy=*")
	output, err := shell.Output()
	testkit.Must(t, err)

	commands, printed := expectations.Split(script, -1), strings.Split(string(output), divider)
	for i, lines := range expectations.FindAllString(script, -1) {
		for line := range strings.Lines(lines) {
			if want := strings.TrimSpace(strings.TrimPrefix(line, "#>")); !strings.Contains(printed[i], want) {
				t.Errorf("%s\nprinted %s\nwithout %s", commands[i], printed[i], want)
			}
		}
	}
}
