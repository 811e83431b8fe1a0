package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"
)

func newFlagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("server", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// parseFlags reads args, and then the variable of each flag that they left out.
func parseFlags(flags *flag.FlagSet, args []string, p process) error {
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		_, _ = io.WriteString(p.stdout, usage+"\n")
		flags.SetOutput(p.stdout)
		flags.PrintDefaults()
		return err
	case err != nil:
		return fmt.Errorf("%w; -help lists the flags", err)
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %s: a subcommand comes first, and a switch is written -demo or -demo=false", quoteSafely(flags.Arg(0)))
	}

	var errs []error
	flags.VisitAll(func(f *flag.Flag) {
		if value := p.getenv(variable(f.Name)); value != "" && !isGiven(flags, f.Name) && f.Value.Set(value) != nil {
			errs = append(errs, badSetting(f.Name, fmt.Errorf("%q is not valid; it is %s", value, f.Usage)))
		}
	})
	return errors.Join(errs...)
}

// isGiven reports whether a flag is among the arguments, even with an empty value.
func isGiven(flags *flag.FlagSet, name string) (given bool) {
	flags.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

func variable(flagName string) string {
	return "ONCEWARD_" + strings.ToUpper(strings.ReplaceAll(flagName, "-", "_"))
}

func badSetting(flagName string, err error) error {
	return fmt.Errorf("-%s (%s): %w", flagName, variable(flagName), err)
}

// quoteSafely leaves out what may be a connection string with a password in it.
func quoteSafely(argument string) string {
	if strings.ContainsAny(argument, "@=") {
		return "(not shown, as it may hold a password)"
	}
	return strconv.Quote(argument)
}
