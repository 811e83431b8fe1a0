package bench

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"onceward/internal/testkit/servertest"
)

// release is the last commit whose storage is format 3.
const release = "4b62ad0"

var against = flag.String("against", release, "the commit that some benchmarks set beside the working tree")

var logLevel = flag.String("log-level", "info", "the log level of both builds in BenchmarkAgainst")

func buildCommit(b *testing.B, commit string) string {
	folder := b.TempDir()
	command := exec.Command("sh", "-c", `git -C .. archive "$1" | tar -x -C "$2" && CGO_ENABLED=0 go build -C "$2" -o server ./cmd/server`, "sh", commit, folder)
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("building commit %s: %v: %s", commit, err, output)
	}
	return filepath.Join(folder, "server")
}

// BenchmarkAgainst runs another commit's build and this one in turns.
func BenchmarkAgainst(b *testing.B) {
	programs := [2]string{buildCommit(b, *against), servertest.Binary(b)}
	heading("Requests a second", "Work", "Store", *against, "This build", "Ratio")
	for _, work := range workloads {
		for _, kind := range sqlKinds {
			if !regexp.MustCompile(*only).MatchString(work.name + "/" + kind) {
				continue
			}
			var rates, sizes [2]samples
			for round := range *rounds {
				for _, i := range []int{round % 2, 1 - round%2} {
					s := start(b, programs[i], newStore(b, kind), "-log-level", *logLevel)
					s.write(load{next: createInvoice, revisions: 2, duration: time.Second / 2}) // To warm up.
					rates[i] = append(rates[i], work.run(s).rate())
					s.audit()
					if s.Stop(os.Interrupt); kind == "SQLite" && work.name == "Invoices" {
						sizes[i] = append(sizes[i], s.fileMB("")*1e6/float64(s.revisions/2))
					}
					s.discard()
				}
			}
			for title, figures := range map[string][2]samples{work.name: rates, "Bytes of file for an invoice": sizes} {
				if figures[0] != nil {
					printRatio(title+" | "+kind, figures)
				}
			}
		}
	}
}
