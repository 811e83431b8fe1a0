package orders_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"onceward/internal/orders"
	"onceward/internal/testkit"
)

// fill draws every field by reflection, so that one added later is covered too.
func fill(t *rapid.T, v reflect.Value) {
	text := rapid.OneOf(rapid.StringN(1, 4, -1), rapid.SampledFrom([]string{"{", "[", `"\`, "<\u2028\n"}))
	switch field := v.Addr().Interface().(type) {
	case *orders.Amount:
		_ = field.UnmarshalText([]byte(rapid.StringMatching(`-?[0-9]{1,15}(\.[0-9]{1,6})?`).Draw(t, "amount")))
	case *map[string]string:
		*field = rapid.MapOfN(text, text, 0, 3).Draw(t, "metadata")
	default:
		switch v.Kind() {
		case reflect.String:
			v.SetString(text.Draw(t, "text"))
		case reflect.Int64:
			v.SetInt(rapid.Int64Range(0, 1<<53).Draw(t, "number"))
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(t, v.Elem())
		case reflect.Slice:
			for range rapid.IntRange(0, 3).Draw(t, "length") {
				v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
				fill(t, v.Index(v.Len()-1))
			}
		default:
			for field, value := range v.Fields() {
				if !strings.Contains(field.Tag.Get("json"), "omit") || rapid.Bool().Draw(t, "present") {
					fill(t, value)
				}
			}
		}
	}
}

func TestAppendJSONAgreesWithTheStructTags(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var order orders.Order
		fill(t, reflect.ValueOf(&order).Elem())
		if got, want := string(order.AppendJSON(nil)), encode(order); got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
		if got, want := encode(order.CreatedAt), time.UnixMicro(int64(order.CreatedAt)).UTC().Format(`"2006-01-02T15:04:05.000000Z"`); got != want {
			t.Fatalf("got the time %s, want %s", got, want)
		}
	})
}

func TestASummary(t *testing.T) {
	order, err := create(gbp(`"id":"A","customer":{"name":"N"},"note":"n",` + items(2, line("3", "1"))))
	testkit.Must(t, err)
	testkit.Equal(t, "summary", string(order.AppendSummaryJSON(nil)), `{"id":"A","status":"draft","revision":1,"currency":"GBP","customer":{"name":"N"},`+
		`"total":"6.00","itemCount":2,"createdAt":"1970-01-01T00:00:00.000001Z","updatedAt":"1970-01-01T00:00:00.000001Z"}`)
}
