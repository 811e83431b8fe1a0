package onceward

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// The clients' README says how a checksum is made. The JavaScript client makes the same.

func checksumsOf[T Order | OrderSummary](order *T) map[string]uint32 {
	encoded, _ := json.Marshal(order) // What came from JSON can be written as JSON, and read again.
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var members map[string]any
	_ = decoder.Decode(&members)

	checksums := make(map[string]uint32, len(members))
	for name, value := range members {
		if name != "revision" && name != "updatedAt" {
			sum := checksum(0x811c9dc5)
			sum.addValue(name, value)
			checksums[name] = uint32(sum)
		}
	}
	return checksums
}

// A checksum is FNV-1a over UTF-16 code units.
type checksum uint32

func (c *checksum) add(text string) {
	var units [2]uint16
	for _, r := range text {
		for _, unit := range utf16.AppendRune(units[:0], r) {
			*c = (*c ^ checksum(unit)) * 0x01000193
		}
	}
}

// addValue adds a member's JSON as RFC 8785 has it.
func (c *checksum) addValue(name string, value any) {
	switch value := value.(type) {
	case string:
		c.addString(asServed(name, value))
	case []any:
		c.add("[")
		for i, element := range value {
			c.add(separator(i))
			c.addValue("", element)
		}
		c.add("]")
	case map[string]any:
		byUnits := func(a, b string) int { return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))) }
		c.add("{")
		for i, member := range slices.SortedFunc(maps.Keys(value), byUnits) {
			c.add(separator(i))
			c.addString(member)
			c.add(":")
			if name == "metadata" { // Its names are the caller's, and none is a time.
				c.addValue("", value[member])
			} else {
				c.addValue(member, value[member])
			}
		}
		c.add("}")
	default:
		c.add(fmt.Sprint(value))
	}
}

func separator(index int) string { return ","[:min(index, 1)] }

// escapes has the only control characters that the server stores.
var escapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\t", `\t`, "\n", `\n`, "\v", `\u000b`, "\f", `\f`, "\r", `\r`)

func (c *checksum) addString(text string) { c.add(`"` + escapes.Replace(text) + `"`) }

// asServed gives a time back the trailing zeros that time.Time drops.
func asServed(name, text string) string {
	if name == "at" || strings.HasSuffix(name, "At") {
		if t, err := time.Parse(time.RFC3339, text); err == nil {
			return t.UTC().Format("2006-01-02T15:04:05.000000Z")
		}
	}
	return text
}

// changedSince returns nil if the checksums are of another kind, which the ID's shows, since that never changes.
func changedSince(reviewed map[string]uint32, current *Order) []string {
	now, either := checksumsOf(current), map[string]uint32{}
	if reviewed["id"] != now["id"] {
		return nil
	}
	maps.Copy(either, now)
	maps.Copy(either, reviewed)
	// A list's summary has no items. What it lacks was not reviewed, and need not have changed.
	_, isWhole := reviewed["items"]
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(name string) bool {
		return reviewed[name] == now[name] || !isWhole && (reviewed[name] == 0 || now[name] == 0)
	})
}
