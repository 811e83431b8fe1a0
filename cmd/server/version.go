package main

import (
	"fmt"
	"runtime/debug"
)

// release is set by a build that has no version control to ask: -ldflags "-X main.release=1.2.3".
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func printVersion(args []string, p process) error {
	if err := parseFlags(newFlagSet(), args, p); err != nil {
		return err
	}
	_, err := fmt.Fprintln(p.stdout, "onceward", version())
	return err
}
