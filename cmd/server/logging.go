package main

import (
	"flag"
	"fmt"
	"io"
	"log/slog"
)

type logSettings struct {
	logLevel  slog.Level
	logFormat string
}

func (s *logSettings) addLogFlags(flags *flag.FlagSet) {
	flags.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "debug, info, warn or error; at warn, ordinary requests are not logged")
	flags.StringVar(&s.logFormat, "log-format", "text", "text or json")
}

func (s *logSettings) check() error {
	if s.logFormat != "text" && s.logFormat != "json" {
		return badSetting("log-format", fmt.Errorf("%q is unknown: use text or json", s.logFormat))
	}
	return nil
}

func (s *logSettings) logger(out io.Writer, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if s.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}
