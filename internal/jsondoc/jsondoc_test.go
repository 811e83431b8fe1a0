package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/jsondoc"
	"onceward/internal/testkit"
)

var refusals = map[string]string{
	"":                           "line 1, column 1: the body is empty",
	" \r\n":                      "the body is empty",
	"\xef\xbb\xbf":               "the body is empty",
	`{"a":1,`:                    "ends before its JSON does",
	"{\r\n\"é\": [1,]}":          "line 2, column 8: invalid character ','",
	`{"a":{"b":1,"\u0062":2}}`:   `column 13: the member "/a/b" is repeated`,
	"{}\n{}":                     "line 2, column 1: there is more after",
	`{"a":1}]`:                   "there is more after",
	`{"a":[1}}`:                  "invalid character '}'",
	"{\"a\":\"\xa3\"}":           "save the body as UTF-8",
	"\xef\xbb\xbf\"\xa3\"":       "save the body as UTF-8",
	"{\x00}\x00":                 "save the body as UTF-8",
	`"\ud800x1234567"`:           "surrogate",
	`{"a":NaN}`:                  "column 6",
	strings.Repeat(`[`, 17):      "column 18: objects and arrays nest more than 16 deep",
	strings.Repeat(`{"a":`, 999): "nest more than 16 deep",
}

func TestARefusalSaysWhereAndWhy(t *testing.T) {
	for body, says := range refusals {
		if _, err := jsondoc.Parse([]byte(body)); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%.30q: got %v, want it to say %q", body, err, says)
		}
	}
	_, err := jsondoc.Parse([]byte(strings.Repeat("[", 16) + strings.Repeat("]", 16)))
	testkit.Must(t, err)
}

func TestPointer(t *testing.T) {
	root, err := jsondoc.Parse([]byte(`{"x":[[],{}],"a/b":[0,{"~":{"":7}}]}`))
	testkit.Must(t, err)
	testkit.Equal(t, "the root", root.Pointer(), "")
	var pointers []string
	for _, element := range root.Member("a/b").Elements() {
		if inner := element.Member("~").Member(""); inner.Kind() != jsondoc.Absent {
			element = inner
		}
		pointers = append(pointers, element.Pointer())
	}
	testkit.Equal(t, "pointers", fmt.Sprint(pointers), "[/a~1b/0 /a~1b/1/~0/]")
}

func TestWholeNumber(t *testing.T) {
	for text, want := range map[string]int64{
		"6": 6, "6.0": 6, "60e-1": 6, "0.6E+1": 6, "1e2": 100, "9007199254740991": 1<<53 - 1,
		"9007199254740992": 0, "6.0000000000000000001": 0, "0": 0, "-6": 0, `"6"`: 0, "null": 0,
		"18446744073709551622": 0, "1e999999999999999999999": 0, "1e-999999999999999999999": 0,
	} {
		v, err := jsondoc.Parse([]byte(text))
		testkit.Must(t, err)
		if got, ok := v.WholeNumber(1, 1<<53-1); got != want || ok != (want != 0) {
			t.Errorf("%s: got %d, %v", text, got, ok)
		}
	}
}

func plain(v jsondoc.Value) any {
	switch v.Kind() {
	case jsondoc.Object:
		object := map[string]any{}
		for name, member := range v.Members() {
			object[name] = plain(member)
		}
		return object
	case jsondoc.Array:
		array := make([]any, v.Len())
		for i, element := range v.Elements() {
			array[i] = plain(element)
		}
		return array
	case jsondoc.String:
		return v.Text()
	case jsondoc.Number:
		return json.Number(v.Text())
	case jsondoc.Null:
		return nil
	default:
		return v.Kind() == jsondoc.True
	}
}

func FuzzParseAgreesWithOtherReaders(f *testing.F) {
	for body := range refusals {
		f.Add([]byte(body))
	}
	f.Add([]byte(` {"a":[1.50,-2e3,true,false,null,{}],"\u00e9\n":"\ud83d\udd11"} `))
	f.Add([]byte("\xff\xfe[\x00]\x00"))
	f.Fuzz(func(t *testing.T, body []byte) {
		v, err := jsondoc.Parse(body)
		if len(body) > 0 && body[0] >= 0xef || strings.Contains(fmt.Sprint(err), "deep") {
			return // The others take no byte-order mark, and have no such limit.
		}
		if valid := jsontext.Value(body).IsValid(); valid != (err == nil) {
			t.Fatalf("valid is %v, but the error is %v", valid, err)
		}
		if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.UseNumber()
		testkit.Must(t, decoder.Decode(&want))
		if got := plain(v); !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	})
}
