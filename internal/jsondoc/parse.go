// Package jsondoc reads a JSON body once, strictly and without rounding, so
// that validation and the fingerprint see the same document.
package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxDepth is how deep objects and arrays may nest.
const MaxDepth = 16

// A SyntaxError says why a body is not acceptable JSON, and where.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("At line %d, column %d: %s.", e.Line, e.Column, e.Cause)
}

// A document is its text and a flat list of the values in it. Nodes hold
// offsets rather than strings, so the largest body gives the garbage collector nothing to scan.
type document struct {
	text  string
	nodes []node
	root  int32 // The node at which pointers start.
}

// A node is one value, or one member's name. Its children follow it.
type node struct {
	kind       Kind
	start, end int32 // Where a scalar stands in the text.
	next       int32 // The first node that is not inside this one.
}

const nodeBytes = 16

// Footprint estimates the memory that Parse will keep for body.
func Footprint(body []byte) int {
	return len(body) + nodeBytes*maxNodes(body)
}

// maxNodes relies on each node but the first following one of these marks.
func maxNodes(body []byte) int {
	count := 1
	for _, mark := range []byte(",:[{") {
		count += bytes.Count(body, []byte{mark})
	}
	return count
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Parse reads one JSON value of less than 1 GiB. A byte-order mark is honoured.
// Repeated members and text that is not UTF-8 are a *SyntaxError.
func Parse(body []byte) (Value, error) {
	// The fallback is Nop, as a UTF-8 decoder would silently garble Latin-1.
	body, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil {
		return Value{}, &SyntaxError{Line: 1, Column: 1, Cause: err.Error()}
	}
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(bytes.NewBuffer(body))

	doc := &document{text: string(body), nodes: make([]node, 0, maxNodes(body))}
	if err := doc.read(decoder); err != nil {
		return Value{}, doc.explain(err, int(decoder.InputOffset()))
	}
	if rest := strings.TrimLeft(doc.text[decoder.InputOffset():], " \t\r\n"); rest != "" {
		return Value{}, doc.errorAt(len(doc.text)-len(rest), "there is more after the JSON value; send one value in a request")
	}
	return Value{doc: doc}, nil
}

var errTooDeep = fmt.Errorf("objects and arrays nest more than %d deep", MaxDepth)

func (d *document) read(decoder *jsontext.Decoder) error {
	opening := decoder.PeekKind()
	if opening != '{' && opening != '[' {
		return d.readScalar(decoder)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	if decoder.StackDepth() > MaxDepth {
		return errTooDeep
	}
	at := len(d.nodes)
	d.nodes = append(d.nodes, node{kind: Kind(opening)})
	for kind := decoder.PeekKind(); kind != '}' && kind != ']'; kind = decoder.PeekKind() {
		if err := d.read(decoder); err != nil {
			return err
		}
	}
	d.nodes[at].next = int32(len(d.nodes))
	_, err := decoder.ReadToken()
	return err
}

func (d *document) readScalar(decoder *jsontext.Decoder) error {
	raw, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	end := int32(decoder.InputOffset())
	d.nodes = append(d.nodes, node{Kind(raw.Kind()), end - int32(len(raw)), end, int32(len(d.nodes) + 1)})
	return nil
}

// explain puts the decoder's error in words that name the fix.
func (d *document) explain(err error, offset int) *SyntaxError {
	var pointer jsontext.Pointer
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err, offset, pointer = syntactic.Err, int(syntactic.ByteOffset), syntactic.JSONPointer
	}
	cause := err.Error()
	switch {
	case errors.Is(err, io.EOF):
		cause = "the body is empty; send a JSON object"
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = "the body ends before its JSON does; send it whole"
	case errors.Is(err, jsontext.ErrDuplicateName):
		cause = fmt.Sprintf("the member %s is repeated; send it once", Quote(string(pointer)))
	case !utf8.ValidString(d.text) || strings.Contains(d.text, "\x00"):
		cause += "; save the body as UTF-8"
	}
	return d.errorAt(offset, cause)
}

func (d *document) errorAt(offset int, cause string) *SyntaxError {
	before := d.text[:min(offset, len(d.text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1, Cause: cause}
}

// Quote shows a caller's text in a message, cut short so that the message stays one.
func Quote(text string) string {
	const shown = 60
	if utf8.RuneCountInString(text) > shown {
		return fmt.Sprintf("%.*q...", shown, text)
	}
	return fmt.Sprintf("%q", text)
}
