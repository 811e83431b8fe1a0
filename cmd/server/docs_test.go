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

// In a walk, a line "#> TEXT" says what the command before it prints.
var walkStep = regexp.MustCompile(`(?m)^(curl (?:.*\\\n|.*\n  )*.*)\n((?:#> .*\n)+)`)

func TestTheWalksInTheDocs(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		testkit.Missing(t, "curl", "curl")
	}
	for page, heading := range map[string]string{"README.md": "## A short walk", "docs/orders.md": "## From checkout to a part refund"} {
		text, err := os.ReadFile("../../" + page)
		testkit.Must(t, err)
		_, walk, _ := strings.Cut(string(text), heading)
		steps := walkStep.FindAllStringSubmatch(walk, -1)
		testkit.Equal(t, "steps in "+page, len(steps), strings.Count(walk, "\ncurl "))
		testkit.Equal(t, page+" has a walk", len(steps) >= 4, true)

		server := servertest.Start(t)
		for _, step := range steps {
			curl := exec.Command("sh", "-c", strings.ReplaceAll(step[1], "http://127.0.0.1:8080", server.URL()))
			curl.Env = append(os.Environ(), "no_proxy=*")
			output, err := curl.Output()
			testkit.Must(t, err)
			for line := range strings.Lines(step[2]) {
				if want := strings.TrimSpace(strings.TrimPrefix(line, "#>")); !strings.Contains(string(output), want) {
					t.Errorf("%s\nprinted %s\nwithout %s", step[1], output, want)
				}
			}
		}
	}
}
