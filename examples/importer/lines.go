package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A line is an order and its past, with the keys that they will have on every run.
type line struct {
	number int
	id     string
	key    string // Empty if the order has its own requestId.
	body   []byte // As written, so that the server is the only judge of it.
	steps  []step
	fault  string // Why the steps cannot be read. Nothing of such a line is sent.
}

// A copyCounter tells equal things apart by their place among their copies. It
// keeps only the start of each hash, so that a million lines take little memory.
type copyCounter map[[8]byte]uint32

func (c copyCounter) name(content []byte) string {
	hash := sha256.Sum256(content)
	c[[8]byte(hash[:])]++
	return fmt.Sprintf("%.16x:%d", hash, c[[8]byte(hash[:])])
}

// readLines yields each line that is not blank, until yield returns false.
func readLines(file io.Reader, batch string, yield func(line) bool) error {
	reader := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	copies := copyCounter{}
	for number := 1; ; number++ {
		text, err := reader.ReadBytes('\n')
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		if text = bytes.TrimSpace(text); len(text) > 0 && !yield(newLine(number, text, batch, copies)) || last {
			return nil
		}
	}
}

// newLine takes an order, or an object that has one under "request". The key depends
// on neither the line's number nor its steps, so lines can be mended, added and moved.
func newLine(number int, text []byte, batch string, copies copyCounter) line {
	l := line{number: number, body: text}
	order := members(text)
	steps := order["steps"]
	if wrapped := order["request"]; wrapped != nil {
		l.body, order = wrapped, members(wrapped)
	}
	if order["steps"] != nil && (steps == nil || bytes.Equal(steps, order["steps"])) {
		steps = order["steps"]
		l.body = without(order, "steps")
	}
	var numericID json.Number
	if json.Unmarshal(order["id"], &l.id) != nil && json.Unmarshal(order["id"], &numericID) == nil {
		l.id = numericID.String() // Any other kind of id is for the server to refuse.
	}

	switch {
	case has(order, "requestId"):
	case l.id != "":
		l.key = fmt.Sprintf("import:%.16x", sha256.Sum256([]byte(l.id)))
	default: // Two equal lines are two orders.
		l.key = "import:" + copies.name(append([]byte(batch+"\n"), canonical(l.body)...))
	}
	switch {
	case steps == nil:
	case order["steps"] != nil && !bytes.Equal(steps, order["steps"]): // The server would take the inner ones under the order's key.
		l.fault = `The line has "steps" both in its "request" and beside it. Keep one list.`
	case !jsontext.Value(text).IsValid(): // The line is taken apart, so the server would never see the repeat.
		l.fault = "The line repeats a member, or is not UTF-8. Keep one of each, and save the file as UTF-8."
	default:
		l.steps, l.fault = readSteps(steps, cmp.Or(l.key, string(canonical(order["requestId"]))))
	}
	return l
}

func has(object map[string]json.RawMessage, name string) bool {
	return object[name] != nil && string(object[name]) != "null"
}

func without(object map[string]json.RawMessage, names ...string) []byte {
	rest := maps.Clone(object)
	for _, name := range names {
		delete(rest, name)
	}
	text, _ := json.Marshal(rest) // What came from JSON can be written as JSON.
	return text
}

// members returns nil for anything but a JSON object.
func members(text []byte) (object map[string]json.RawMessage) {
	_ = json.Unmarshal(text, &object)
	return object
}

// canonical sorts members and drops white space, and leaves numbers as written.
func canonical(text []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return text
	}
	sorted, _ := json.Marshal(value)
	return sorted
}
