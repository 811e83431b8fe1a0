package main

import (
	"errors"
	"fmt"
	"net"
	"time"

	"onceward/internal/api"
)

const (
	defaultAddr  = "127.0.0.1:8080"
	defaultStore = "sqlite:onceward.db"
	// maxRetention keeps expiry dates far from where they could no longer be written.
	maxRetention = 100 * 365 * 24 * time.Hour
)

// settings are the server's flags, checked.
type settings struct {
	addr           *net.TCPAddr
	store          string
	demo           bool
	keyRetention   time.Duration // Zero means for good.
	duplicateWait  time.Duration
	maxInFlight    int
	tokens         string
	allowAnonymous bool
	logSettings
}

func readSettings(args []string, p process) (settings, error) {
	var s settings
	flags := newFlagSet()
	addr := flags.String("addr", defaultAddr, "where to listen, as HOST:PORT")
	flags.StringVar(&s.store, "store", "", "sqlite:PATH, memory, or a postgres:// URL (default "+defaultStore+"; with -demo, memory)")
	flags.BoolVar(&s.demo, "demo", false, "whether to create ORDER-1 and serve /lab: true or false")
	retention := flags.String("key-retention", "forever", "how long a recorded key is honoured: forever, or a duration such as 90m or 720h")
	flags.DurationVar(&s.duplicateWait, "duplicate-wait", 2*time.Second, "how long a duplicate waits for its running original, such as 500ms; 0 answers at once")
	flags.IntVar(&s.maxInFlight, "max-in-flight", api.DefaultMaxInFlight, "how many API requests are served at once; more get 503")
	flags.StringVar(&s.tokens, "tokens", "", "the token file; without one, every caller is owner default")
	flags.BoolVar(&s.allowAnonymous, "allow-anonymous", false, "whether to listen beyond loopback without -tokens: true or false")
	s.addLogFlags(flags)
	err := parseFlags(flags, args, p)
	if err != nil {
		return s, err
	}

	if s.store == "" && s.demo {
		s.store = "memory"
	} else if s.store == "" {
		s.store = defaultStore
	}
	if s.addr, err = resolve(*addr); err != nil {
		return s, err
	}
	if s.keyRetention, err = parseRetention(*retention); err != nil {
		return s, err
	}
	// The two names differ by a letter, and the mistake would leave the server open to anyone.
	if s.tokens == "" && p.getenv("ONCEWARD_TOKEN") != "" {
		return s, errors.New("ONCEWARD_TOKEN is set, which only the relay reads, and there is no token file: " +
			"name the file in ONCEWARD_TOKENS or -tokens, or unset ONCEWARD_TOKEN to serve without sign-in")
	}
	return s, s.check()
}

func parseRetention(text string) (time.Duration, error) {
	if text == "forever" {
		return 0, nil
	}
	retention, err := time.ParseDuration(text)
	if err != nil || retention < time.Second || retention > maxRetention {
		return 0, badSetting("key-retention", fmt.Errorf("%q is not valid: use forever, or a duration from 1s to 100 years, such as 90m or 720h", text))
	}
	return retention, nil
}

func resolve(addr string) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil || addr == "" {
		return nil, badSetting("addr", fmt.Errorf("%q is not an address: write HOST:PORT, such as %s", addr, defaultAddr))
	}
	return resolved, nil
}

func (s settings) check() error {
	switch {
	case s.duplicateWait < 0:
		return badSetting("duplicate-wait", fmt.Errorf("%s is negative: use 0 or more", s.duplicateWait))
	case s.maxInFlight < 1:
		return badSetting("max-in-flight", fmt.Errorf("%d is too few: use 1 or more", s.maxInFlight))
	case s.loopbackOnly() && !s.addr.IP.IsLoopback():
		return errors.New("-addr " + s.addr.String() + " is beyond loopback, and there are no tokens. Choose one:\n" +
			"  -tokens FILE       (ONCEWARD_TOKENS=FILE)             callers need a token, which the token subcommand makes\n" +
			"  -allow-anonymous   (ONCEWARD_ALLOW_ANONYMOUS=true)    whoever can reach the port can read and change every order")
	default:
		return s.logSettings.check()
	}
}

func (s settings) loopbackOnly() bool { return s.tokens == "" && !s.allowAnonymous }
