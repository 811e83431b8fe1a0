package jsondoc

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is the type of a JSON value.
type Kind byte

// The kinds are those of jsontext. Fingerprints hold them, so they never change.
const (
	Absent Kind = 0
	Null   Kind = 'n'
	False  Kind = 'f'
	True   Kind = 't'
	String Kind = '"'
	Number Kind = '0'
	Object Kind = '{'
	Array  Kind = '['
)

// A Value is a place in a parsed document. The zero Value is Absent.
type Value struct {
	doc *document
	at  int32
}

// Members are an object's names and values, in the order sent.
type Members = iter.Seq2[string, Value]

// Kind returns the type of v.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Absent
	}
	return v.doc.nodes[v.at].kind
}

// Text returns a string unescaped, and another scalar as it was written. The
// result shares the body's memory: clone what outlives the request.
func (v Value) Text() string {
	if v.doc == nil {
		return ""
	}
	n := v.doc.nodes[v.at]
	raw := v.doc.text[n.start:n.end]
	if n.kind != String {
		return raw
	}
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	unescaped, _ := jsontext.AppendUnquote(nil, raw) // Parse has checked it.
	return string(unescaped)
}

// Source returns the text of the whole document that v is part of.
func (v Value) Source() string { return v.doc.text }

// Len counts an array's elements or an object's members.
func (v Value) Len() int {
	count := 0
	for child := v.at + 1; child < v.end(); child = v.doc.nodes[child].next {
		count++
	}
	if v.Kind() == Object {
		return count / 2
	}
	return count
}

// Elements yields an array's values with their indexes.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		for i, child := 0, v.at+1; child < v.end(); i, child = i+1, v.doc.nodes[child].next {
			if !yield(i, Value{v.doc, child}) {
				return
			}
		}
	}
}

// Members yields an object's members, but for those named.
func (v Value) Members(except ...string) Members {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for child := v.at + 1; child < v.end(); child = v.doc.nodes[child+1].next {
			name := Value{v.doc, child}.Text()
			if !slices.Contains(except, name) && !yield(name, Value{v.doc, child + 1}) {
				return
			}
		}
	}
}

// Member returns the named member of an object, or an Absent value.
func (v Value) Member(name string) Value {
	for found, member := range v.Members() {
		if found == name {
			return member
		}
	}
	return Value{}
}

// Pointer returns the RFC 6901 pointer to v. It walks down from the root, so
// that only a body with errors pays for pointers.
func (v Value) Pointer() string {
	var pointer jsontext.Pointer
	for here := (Value{v.doc, v.doc.root}); here.at != v.at; {
		var token string
		token, here = here.childHolding(v)
		pointer = pointer.AppendToken(token)
	}
	return string(pointer)
}

func (v Value) childHolding(descendant Value) (token string, child Value) {
	for i, element := range v.Elements() {
		if descendant.at < element.end() {
			return strconv.Itoa(i), element
		}
	}
	for name, member := range v.Members() {
		if descendant.at < member.end() {
			return name, member
		}
	}
	panic("jsondoc: a value is outside its document")
}

func (v Value) end() int32 {
	if v.doc == nil {
		return 0
	}
	return v.doc.nodes[v.at].next
}

// AsRoot returns v as a document of its own, so that pointers start from it.
func (v Value) AsRoot() Value {
	rooted := *v.doc
	rooted.root = v.at
	return Value{&rooted, v.at}
}
