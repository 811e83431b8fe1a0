package orders

import (
	"reflect"
	"strings"
	"testing"

	"onceward/internal/testkit"
)

// fill gives every text member its path as its value, and notes the tag of each.
func fill(v reflect.Value, path, tag string, tags map[string]string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("<" + path + ">")
		tags[path] = tag
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), path, tag, tags)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), path, tag, tags)
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		fill(value, path, tag, tags)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("<"+path+">"), value)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value, path+"/"+field.Name, field.Tag.Get("erasure"), tags)
			}
		}
	}
}

func TestEveryTextIsDeclaredPersonalOrKeptAndErasureAgrees(t *testing.T) {
	var order Order
	tags := map[string]string{}
	fill(reflect.ValueOf(&order).Elem(), "", "", tags)
	document, err := order.Encode()
	testkit.Must(t, err)
	redacted, err := Redact(document)
	testkit.Must(t, err)
	for path, tag := range tags {
		if tag != "personal" && tag != "kept" {
			t.Errorf(`%s needs the tag erasure:"personal" or erasure:"kept"`, path)
		}
		testkit.Equal(t, path+" survives", strings.Contains(string(redacted), "<"+path+">"), tag == "kept")
	}
	testkit.Equal(t, "many members were checked", len(tags) > 40, true)
}

func TestAShipmentsReferenceIsErasedAndMakesShippingADecision(t *testing.T) {
	shipment := Shipment{Number: 1, TrackingNumber: "T2", Reference: "T1"}
	order := Order{Shipments: []Shipment{shipment}, Reversals: []Reversal{{Shipment: &shipment}}}
	change, err := Step{Command: Erase{}}.Apply(&order, Occasion{})
	testkit.Must(t, err)
	erased := change.Order()
	testkit.Equal(t, "references", erased.Shipments[0].Reference+erased.Reversals[0].Shipment.Reference+order.Reversals[0].Shipment.Reference, "T1")

	again := Step{Command: Ship{Report: Report{Reference: "T1"}}}
	testkit.Equal(t, "refused without a review, and with one", [2]bool{again.CheckReference(erased, Review{}) != nil, again.CheckReference(erased, Review{Revision: 1}) != nil}, [2]bool{true, false})
}
