package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
)

// runJobs times the work that covers a whole store. The server is restarted before each, so that its peak memory is that job's.
func runJobs(b *testing.B, kind string, s *server) {
	heading("Jobs on "+kind, "Job", "Seconds", "Resident MB")
	for _, job := range [][2]string{
		{"Totals of 100,000 entries", "/api/ledger/totals?to=2021-01-31"},
		{"Totals of all entries", "/api/ledger/totals"},
		{"The ledger as CSV", "/api/ledger.csv"},
		{"200,000 entries as XLSX", "/api/ledger.xlsx?to=2021-02-28"},
		{"200,000 orders as XLSX", "/api/orders.xlsx?to=2021-02-28"},
		{"The orders as CSV", "/api/orders.csv"},
	} {
		s.Stop(os.Interrupt)
		s.Resume()
		began := time.Now()
		body := s.read(job[1])
		fmt.Printf("| %s | %.2f | %.0f |\n", job[0], time.Since(began).Seconds(), s.peakMB())
		if strings.HasSuffix(job[1], ".csv") { // Each order has one ledger entry, so both files have a row for each.
			testkit.Equal(b, "rows of "+job[1], bytes.Count(body, []byte("\n")), 1+*stored)
		}
	}

	s.Stop(os.Interrupt)
	defer s.Resume()
	if kind == "SQLite" {
		fmt.Printf("| (An order takes %.0f bytes of the file) | | |\n", s.fileMB("")*1e6/float64(*stored))
	}
	target := newStore(b, map[string]string{"SQLite": "PostgreSQL", "PostgreSQL": "SQLite"}[kind])
	seconds, residentMB := runMeasured(b, "the copy is complete", "copy", "-from", s.store, "-to", target)
	fmt.Printf("| A copy to the other engine | %.0f | %.0f |\n", seconds, residentMB)
	start(b, servertest.Binary(b), target).discard()

	began := time.Now()
	testkit.Must(b, exec.Command(servertest.Binary(b), "restore", "-store", s.store).Run())
	fmt.Printf("| Marking a restore | %.2f | |\n", time.Since(began).Seconds())
}

// runMeasured runs the program until it logs a phrase, and returns its time and its peak memory.
func runMeasured(b *testing.B, until string, arguments ...string) (seconds, residentMB float64) {
	command, began := exec.Command(servertest.Binary(b), arguments...), time.Now()
	log, err := command.StderrPipe()
	testkit.Must(b, err)
	testkit.Must(b, command.Start())
	defer func() { _, _ = command.Process.Signal(os.Interrupt), command.Wait() }()
	lines, last := bufio.NewScanner(log), ""
	for ; lines.Scan(); last = lines.Text() {
		if residentMB = max(residentMB, peakMB(command.Process.Pid)); strings.Contains(lines.Text(), until) {
			return time.Since(began).Seconds(), residentMB
		}
	}
	b.Fatal("it ended with ", last)
	return 0, 0
}
