package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"onceward/internal/tokens"
)

func manageTokens(args []string, p process) error {
	var caller tokens.Caller
	flags := newFlagSet()
	file := flags.String("file", p.getenv(variable("tokens")), "the token file, created if absent (default ONCEWARD_TOKENS)")
	flags.StringVar(&caller.Owner, "owner", "", "whose orders the token reaches; what was stored without tokens is default's")
	flags.StringVar(&caller.Name, "name", "", "who or what uses the token; events and the log show it")
	scope := flags.String("scope", "", "what the token may do besides reading: a list of write, ship, pay and erase (default write,ship,pay); or metrics alone")
	readOnly := flags.Bool("read-only", false, "whether the token is refused every write: true or false")
	list := flags.Bool("list", false, "whether to list the tokens instead: true or false")
	revoke := flags.String("revoke", "", "the name, or the start of the hash, of a token to remove instead")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	// An empty value may come from an unset shell variable, and must not fall back to a default.
	revokes, hasScope := isGiven(flags, "revoke") || *revoke != "", isGiven(flags, "scope") || *scope != ""

	var err error
	switch {
	case *file == "" || caller.Owner == "" && !*list:
		return errors.New("token needs -file FILE, and -owner NAME or -list")
	case *list && revokes, (*list || revokes) && (caller.Name != "" || hasScope || *readOnly):
		return errors.New("token does one thing at a time: -list, -revoke, or making a token with -name and -scope")
	case *list:
		return listTokens(p.stdout, *file, caller.Owner)
	case revokes && *revoke == "":
		return badSetting("revoke", errors.New("give the token's name, or the start of its hash"))
	case revokes:
		err = tokens.Revoke(*file, caller.Owner, *revoke)
	case *readOnly && hasScope:
		return errors.New("token takes -scope or -read-only, not both")
	default:
		caller.Scopes = tokens.Default
		if *readOnly {
			caller.Scopes = tokens.Read
		} else if hasScope {
			if caller.Scopes, err = tokens.ParseScopes(*scope); err != nil {
				return badSetting("scope", err)
			}
		}
		err = makeToken(p.stdout, *file, caller)
	}
	if err != nil {
		return fmt.Errorf("token -file %s -owner %q: %w", *file, caller.Owner, err)
	}
	return nil
}

func makeToken(out io.Writer, file string, caller tokens.Caller) error {
	token, err := tokens.Add(file, caller)
	if err == nil {
		_, err = fmt.Fprintln(out, token)
	}
	return err
}

// listTokens lists every owner's tokens if owner is empty.
func listTokens(out io.Writer, file, owner string) error {
	entries, err := tokens.List(file)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "OWNER\tNAME\tSCOPES\tHASH") // Flush reports a failed write.
	for _, entry := range entries {
		if owner == "" || entry.Owner == owner {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%x\n", entry.Owner, cmp.Or(entry.Name, "-"), entry.Scopes, entry.Hash[:6])
		}
	}
	return table.Flush()
}
