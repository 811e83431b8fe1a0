package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A line is one intention: an order, and the key that it will have on every run.
type line struct {
	number int
	id     string
	key    string // Empty if the order has its own requestId.
	body   []byte // As written, so that the server is the only judge of it.
}

// readLines yields each line that is not blank, until yield returns false.
func readLines(file io.Reader, batch string, yield func(line) bool) error {
	reader := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	copies := map[[sha256.Size]byte]int{}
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

// newLine takes an order, or an object that has one under "request". The key
// never depends on the line's number, so lines can be mended, added and moved.
func newLine(number int, text []byte, batch string, copies map[[sha256.Size]byte]int) line {
	l := line{number: number, body: text}
	order := members(text)
	if wrapped := order["request"]; wrapped != nil {
		l.body, order = wrapped, members(wrapped)
	}
	var numericID json.Number
	if json.Unmarshal(order["id"], &l.id) != nil && json.Unmarshal(order["id"], &numericID) == nil {
		l.id = numericID.String() // Any other kind of id is for the server to refuse.
	}

	switch {
	case order["requestId"] != nil && string(order["requestId"]) != "null":
	case l.id != "":
		l.key = fmt.Sprintf("import:%.16x", sha256.Sum256([]byte(l.id)))
	default:
		// Two equal lines are two orders, so each has its place among its copies.
		content := sha256.Sum256(append([]byte(batch+"\n"), canonical(l.body)...))
		copies[content]++
		l.key = fmt.Sprintf("import:%.16x:%d", content, copies[content])
	}
	return l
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
