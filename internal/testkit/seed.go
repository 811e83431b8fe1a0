package testkit

import "flag"

// SeedProperties belongs in the TestMain of a package with property tests. It
// makes each run the same, unless -rapid.seed says otherwise.
func SeedProperties() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
