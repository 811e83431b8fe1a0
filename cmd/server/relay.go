package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"onceward/internal/orders"
	"onceward/internal/relay"
)

func runRelay(ctx context.Context, args []string, p process) error {
	config := relay.Config{Token: strings.TrimSpace(p.getenv("ONCEWARD_TOKEN")), Secrets: strings.Fields(p.getenv("ONCEWARD_WEBHOOK_SECRET"))}
	var logs logSettings
	flags := newFlagSet()
	flags.StringVar(&config.From, "from", "", "the URL of the server whose feed is followed")
	flags.StringVar(&config.To, "to", "", "the URL that each event is posted to")
	flags.StringVar(&config.CursorFile, "cursor", "", "the file that keeps the relay's cursor")
	types := flags.String("types", "", "a list of the types of event to send, such as order.confirmed,order.shipped (default all); order.erased is always sent")
	start := flags.String("start", "first", "where to begin if the cursor file is absent: first or latest")
	flags.BoolVar(&config.Resume, "resume", false, "whether to go on from where a restored server says, for this start only: true or false")
	flags.Func("skip", "the ID of an event to leave out; it may be repeated", func(ids string) error {
		config.Skip = append(config.Skip, splitList(ids)...)
		return nil
	})
	logs.addLogFlags(flags)
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}

	if config.From == "" || config.To == "" || config.CursorFile == "" {
		return errors.New("relay needs -from URL, -to URL and -cursor FILE")
	}
	if *start != "first" && *start != "latest" {
		return badSetting("start", fmt.Errorf("%q is unknown: use first or latest", *start))
	}
	config.StartAtLatest, config.Types = *start == "latest", splitList(*types)
	for _, name := range config.Types {
		if !slices.Contains(orders.EventTypes(), orders.EventType(name)) {
			return badSetting("types", fmt.Errorf("%q is not a type of event: choose from %s", name, orders.EventTypes()))
		}
	}
	for i, text := range config.Skip {
		id, err := uuid.Parse(text)
		if err != nil {
			return badSetting("skip", fmt.Errorf("%q is not an event's ID: copy the UUID from the log line about the stuck event", text))
		}
		config.Skip[i] = id.String()
	}
	if strings.ContainsFunc(config.Token, unicode.IsControl) {
		return errors.New("ONCEWARD_TOKEN holds a line break or another control character: set it to one token")
	}
	if err := logs.check(); err != nil {
		return err
	}
	config.Logger = logs.logger(p.stderr, logs.logLevel)
	return relay.Run(ctx, config)
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
}
