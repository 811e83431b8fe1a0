package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/google/uuid"
)

// orderOf returns a body with so many lines. members is JSON that ends with a comma, or nothing.
func orderOf(lines int, members string) string {
	items := make([]string, lines)
	for i := range items {
		items[i] = fmt.Sprintf(`{"sku":"SKU-%d","name":"Stoneware mug, glazed, no. %d","quantity":%d,"unitPrice":"%d.55"}`, i, i, 1+i%12, 2+i%9)
	}
	return `{` + members + `"currency":"GBP","items":[` + strings.Join(items, ",") + `]}`
}

const customer = `"customer":{"id":"C-77"},`

var smallOrder, smallConfirmedOrder = orderOf(1, customer), orderOf(1, `"status":"confirmed",`+customer)

// invoices are created confirmed. They are skewed as a wholesaler's are: mostly short, with a mean of 25 lines.
// They draw on 3,000 products and 500 customers, since each word is indexed.
var invoices = func() (bodies []string) {
	random := rand.New(rand.NewPCG(1, 0))
	for i := range 1000 {
		items := make([]string, []int{1, 1, 3, 6, 11, 15, 20, 30, 48, 115}[i%10])
		for j := range items {
			product := random.IntN(1 + random.IntN(3000))
			items[j] = fmt.Sprintf(`{"sku":"%d","name":"Stoneware mug, glazed, no. %d","quantity":%d,"unitPrice":"%d.55"}`, 20000+product, product, 1+j%12, 2+j%9)
		}
		bodies = append(bodies, fmt.Sprintf(`{"status":"confirmed","currency":"GBP","customer":{"id":"%d"},"shippingAddress":{"country":"United Kingdom"},"items":[%s]}`,
			12000+random.IntN(500), strings.Join(items, ",")))
	}
	return bodies
}()

// ratedInvoices have a tax rate on each line, and have their tax worked out.
var ratedInvoices = func() (bodies []string) {
	for _, body := range invoices {
		bodies = append(bodies, `{"calculateTax":"added",`+strings.ReplaceAll(body[1:], `"unitPrice"`, `"taxRate":20,"unitPrice"`))
	}
	return bodies
}()

func create(body string) request { return request{"/api/orders", uuid.NewString(), body} }

func createSmall(int) request { return create(smallOrder) }

func createInvoice(i int) request { return create(invoices[i%len(invoices)]) }

func createNamed(i int) request { return create(fmt.Sprintf(`{"id":"N-%d",%s`, i, smallOrder[1:])) }

func confirmNamed(i int) request {
	return request{fmt.Sprintf("/api/orders/N-%d/confirm", i), uuid.NewString(), `{"expectedRevision":1}`}
}

// keyOf is as scattered as a random key, but can be made again.
func keyOf(i int) string { return uuid.NewMD5(uuid.Nil, fmt.Append(nil, i)).String() }

func get(path string) func(int) request { return func(int) request { return request{path: path} } }

func step(id, name string, revision int, members string) request {
	return request{"/api/orders/" + id + "/" + name, uuid.NewString(), fmt.Sprintf(`{%s"expectedRevision":%d}`, members, revision)}
}

// once sends one request that makes an effect, and returns its time in milliseconds.
func (s *server) once(r request) float64 {
	return percentile(s.write(load{next: func(int) request { return r }, callers: 1, count: 1}).served, 50)
}
