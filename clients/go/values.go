package onceward

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"
)

// encode is like json.Marshal, but refuses the text that it would change.
func encode[T any](value T) ([]byte, error) {
	if place, found := findBadText(reflect.ValueOf(value)); found {
		return nil, fmt.Errorf("onceward: the text at %q is not UTF-8, so JSON would change it: convert it first", place)
	}
	return json.Marshal(value)
}

// findBadText returns the JSON Pointer of the first text that is not UTF-8.
func findBadText(v reflect.Value) (place string, found bool) {
	switch v.Kind() {
	case reflect.String:
		return "", !utf8.ValidString(v.String())
	case reflect.Pointer:
		return findBadText(v.Elem())
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 { // It is JSON already.
			return "", !utf8.Valid(v.Bytes())
		}
		for i := range v.Len() {
			if place, found := findBadText(v.Index(i)); found {
				return fmt.Sprint("/", i, place), true
			}
		}
	case reflect.Map:
		for name, member := range v.Seq2() {
			if place, found := findBadText(member); found || !utf8.ValidString(name.String()) {
				return "/" + name.String() + place, true
			}
		}
	case reflect.Struct:
		for field, member := range v.Fields() {
			if !field.IsExported() {
				continue
			}
			if place, found := findBadText(member); found {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				return "/" + name + place, true
			}
		}
	}
	return "", false
}

// membersOf refuses a repeated member, of which a map would keep only the last.
func membersOf[T any](object T) (map[string]json.RawMessage, error) {
	encoded, err := encode(object)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return nil, errors.New("onceward: a body must be a JSON object")
	}
	members := map[string]json.RawMessage{}
	for decoder.More() { // json.Marshal has checked the syntax.
		token, _ := decoder.Token()
		name, _ := token.(string)
		if members[name] != nil {
			return nil, fmt.Errorf("onceward: the member %q is repeated: send it once", "/"+name)
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		members[name] = value
	}
	return members, nil
}

// checkCorrelationID refuses what net/http would, on each attempt, in a way that looks like a lost answer.
func checkCorrelationID(id string) error {
	if strings.ContainsFunc(id, func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }) {
		return errors.New("onceward: the correlation ID holds a control character, which no header can")
	}
	return nil
}
