package idempotency_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/testkit"
)

// Stored keys hold these values. If this test fails, an upgrade turns true retries into reuse.
func TestGoldenFingerprints(t *testing.T) {
	for _, golden := range []struct{ method, path, body, want string }{
		{"POST", "/api/orders/ORDER-1/confirm", `{"expectedRevision":1,"requestId":"a"}`,
			"b294b0f9f20e4577b0562869c1c713208ffce0d850b785093cfec0d6f640ac07"},
		{"POST", "/api/orders", `{"currency":"GBP","items":[{"sku":"MUG","quantity":20,"unitPrice":6.50}]}`,
			"5651c2a297c838457a27a0a65453afb18253fecd6e36f3ca142df8efc1a1bc4c"},
		{"PATCH", "/api/orders/A", `{"é":[null,true,false,-1e-3,0,{}],"z":{"requestId":"🔑"}}`,
			"8acb849c05198735c7d0ac0555fb25c61f9fb9a77fd19d744f1138c2fd7a65bd"},
	} {
		got := idempotency.FingerprintOf(golden.method, golden.path, parse(golden.body))
		testkit.Equal(t, golden.body, hex.EncodeToString(got[:]), golden.want)
	}
}

func TestMain(m *testing.M) {
	testkit.SeedProperties()
	m.Run()
}

func parse(body string) jsondoc.Value {
	v, err := jsondoc.Parse([]byte(body))
	if err != nil {
		panic(body + ": " + err.Error())
	}
	return v
}

func fingerprint(body string) idempotency.Fingerprint {
	return idempotency.FingerprintOf("POST", "/", parse(body))
}

func TestWhatIsNearlyTheSameDiffers(t *testing.T) {
	seen := map[idempotency.Fingerprint]string{
		idempotency.FingerprintOf("PATCH", "/", parse(`{}`)): "another method",
		idempotency.FingerprintOf("POST", "/a", parse(`{}`)): "another path",
		idempotency.FingerprintOf("POS", "T/", parse(`{}`)):  "another split",
	}
	for body := range strings.FieldsSeq(`{} [] {"a":null} {"a":""} {"A":""} {"a":{"requestId":"x"}} {"a":{}} 2.5 "2.5" "2.50" -2.5 25
		9007199254740992 9007199254740993 0.1 0.10000000000000000001 1e400 1e401 1e99999999999999999998 1e99999999999999999999
		[1,2] [2,1] [[1],2] [[1,2]] ["ab","c"] ["a","bc"] {"ab":"c"} {"a":"bc"} "é" "e\u0301" true false null 0`) {
		if other, ok := seen[fingerprint(body)]; ok {
			t.Errorf("%s has the fingerprint of %s", body, other)
		}
		seen[fingerprint(body)] = body
	}
}

// A number is a count of thousandths.
type number int

// The alphabet is small, so that two draws are often equal or nearly so.
func drawValue(t *rapid.T, depth int) any {
	text := rapid.StringMatching(`[a"é🔑]{0,2}`)
	inner := rapid.Custom(func(t *rapid.T) any { return drawValue(t, depth-1) })
	switch rapid.IntRange(0, 2+min(2, depth)).Draw(t, "kind") {
	case 0:
		return rapid.SampledFrom([]any{nil, true, false}).Draw(t, "literal")
	case 1:
		return text.Draw(t, "text")
	case 2:
		return number(rapid.SampledFrom([]int{0, 1, -1, 10, 2500, 2501, 1000, 100000}).Draw(t, "number"))
	case 3:
		return append([]any{}, rapid.SliceOfN(inner, 0, 3).Draw(t, "array")...)
	default:
		return rapid.MapOfN(text, inner, 0, 3).Draw(t, "object")
	}
}

// spell writes a value in one of the many ways that mean the same.
func spell(t *rapid.T, value any) string {
	space := rapid.SampledFrom([]string{"", " ", "\r\n\t"}).Draw(t, "space")
	var parts []string
	switch v := value.(type) {
	case number:
		shift := rapid.IntRange(0, 4).Draw(t, "shift")
		scaled := big.NewRat(int64(v), 1000*int64(math.Pow10(shift)))
		return fmt.Sprintf("%se%d", scaled.FloatString(3+shift+rapid.IntRange(0, 2).Draw(t, "zeros")), shift)
	case []any:
		for _, element := range v {
			parts = append(parts, spell(t, element))
		}
		return "[" + space + strings.Join(parts, ","+space) + "]"
	case map[string]any:
		for _, name := range rapid.Permutation(slices.Sorted(maps.Keys(v))).Draw(t, "order") {
			parts = append(parts, spell(t, name)+space+":"+spell(t, v[name]))
		}
		return "{" + strings.Join(parts, ",") + space + "}"
	case string:
		if rapid.Bool().Draw(t, "escaped") {
			for _, unit := range utf16.Encode([]rune(v)) {
				parts = append(parts, fmt.Sprintf(`\u%04X`, unit))
			}
			return `"` + strings.Join(parts, "") + `"`
		}
	}
	plain, _ := json.Marshal(value)
	return string(plain)
}

func TestSpellingAndRequestIDNeverMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := drawValue(t, 3)
		one, other := spell(t, map[string]any{"v": value}), spell(t, map[string]any{"v": value, "requestId": "key"})
		if fingerprint(one) != fingerprint(other) {
			t.Fatalf("%s and %s differ", one, other)
		}
	})
}

func TestFingerprintsAreEqualOnlyIfValuesAre(t *testing.T) {
	seen := map[idempotency.Fingerprint]any{}
	rapid.Check(t, func(t *rapid.T) {
		value := drawValue(t, 2)
		got := fingerprint(spell(t, value))
		if other, ok := seen[got]; ok && !reflect.DeepEqual(value, other) {
			t.Fatalf("%#v and %#v share a fingerprint", value, other)
		}
		seen[got] = value
	})
}
