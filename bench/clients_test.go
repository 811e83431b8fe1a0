package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	client "onceward/clients/go"
	"onceward/internal/testkit"
)

// send makes one write with plain net/http, and decodes its order as any caller would.
func send(through *http.Client, method, url, token, body string) error {
	r, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	r.Header = http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {uuid.NewString()}}
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := through.Do(r)
	if err != nil {
		return err
	}
	var answer struct{ Order client.Order }
	if err = json.NewDecoder(response.Body).Decode(&answer); response.StatusCode/100 != 2 {
		err = errors.New(response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

// BenchmarkGoClient sets the Go client's creates beside those of plain net/http.
func BenchmarkGoClient(b *testing.B) {
	const callers = 64
	var order client.NewOrder
	testkit.Must(b, json.Unmarshal([]byte(smallOrder), &order))
	var rates [2]samples
	for round := range *rounds {
		for _, how := range []int{round % 2, 1 - round%2} {
			s := onceward(b, "SQLite")
			plain := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: callers}}
			shop, err := client.New(s.URL(), client.Config{})
			testkit.Must(b, err)
			create := func() (err error) {
				if how == 0 {
					return send(plain, http.MethodPost, s.URL()+"/api/orders", "", smallOrder)
				}
				_, err = shop.Create(b.Context(), order)
				return err
			}
			began := time.Now()
			for _, made := range testkit.Together(callers, func(int) (made int) {
				for ; time.Since(began) < *duration; made++ {
					testkit.Must(b, create())
				}
				return made
			}) {
				s.revisions += made
			}
			rates[how] = append(rates[how], float64(s.revisions)/time.Since(began).Seconds())
			s.finish()
		}
	}
	heading("Creates a second", "Plain net/http", "The Go client", "Ratio")
	fmt.Printf("| %s | %s | %.2f |\n", rates[0].spread(), rates[1].spread(), rates[1].median()/rates[0].median())
}

// BenchmarkImporter finds the importer's peak memory on a file of -stored orders.
func BenchmarkImporter(b *testing.B) {
	folder := b.TempDir()
	program, path := filepath.Join(folder, "importer"), filepath.Join(folder, "orders.jsonl")
	testkit.Must(b, exec.Command("go", "build", "-C", "../examples", "-o", program, "./importer").Run())
	var lines []byte
	for i := range *stored {
		lines = fmt.Appendf(lines, "{\"id\":\"N-%d\",%s\n", i, smallOrder[1:])
	}
	testkit.Must(b, os.WriteFile(path, lines, 0o600))

	s := onceward(b, "memory")
	command, began := exec.Command(program, "-url", s.URL(), path), time.Now()
	testkit.Must(b, command.Start())
	peak := testkit.Start(func() (most float64) {
		for now := peakMB(command.Process.Pid); now > 0; now = peakMB(command.Process.Pid) {
			most = now
			time.Sleep(100 * time.Millisecond)
		}
		return most
	})
	testkit.Must(b, command.Wait())
	heading(fmt.Sprint("Importing ", *stored, " orders into the memory store"), "Seconds", "The importer's resident MB")
	fmt.Printf("| %.0f | %.0f |\n", time.Since(began).Seconds(), peak())
	s.revisions = *stored
	s.finish()
}
