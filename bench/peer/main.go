// Command peer serves one of the designs that Onceward is measured against.
// None validates an order, works out totals or keeps lists.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"runtime/debug"
	"strconv"

	"github.com/google/uuid"
)

type order struct {
	ID       string `json:"id"`
	Status   string `json:"status"`
	Revision int    `json:"revision"`
	Currency string `json:"currency"`
	Customer struct {
		ID string `json:"id"`
	} `json:"customer"`
	Items []struct {
		SKU       string `json:"sku"`
		Name      string `json:"name"`
		Quantity  int    `json:"quantity"`
		UnitPrice string `json:"unitPrice"`
	} `json:"items"`
}

type answer struct {
	Order order `json:"order"`
}

func newOrder(body []byte) (order, error) {
	var o order
	err := json.Unmarshal(body, &o)
	o.Status, o.Revision = "draft", 1
	if o.ID == "" {
		o.ID = uuid.Must(uuid.NewV7()).String()
	}
	return o, err
}

func (o order) confirmed(body []byte) (order, error) {
	var step struct{ ExpectedRevision int }
	if err := json.Unmarshal(body, &step); err != nil || step.ExpectedRevision != o.Revision {
		return o, errors.New("the order has changed")
	}
	o.Status, o.Revision = "confirmed", o.Revision+1
	return o, nil
}

// A service creates an order, or confirms the one with the given ID.
type service interface {
	write(key, id string, body []byte) ([]byte, error)
	effects() (int, error)
}

func main() {
	addr := flag.String("addr", "127.0.0.1:0", "where to listen")
	design := flag.String("design", "bare", "bare, fiber or textbook")
	store := flag.String("store", "", "for textbook: sqlite:PATH or a postgres:// URL")
	flag.Parse()
	// As Onceward does, so that the figures compare designs and not settings.
	debug.SetGCPercent(400)
	uuid.EnableRandPool()

	var s service = &orderMap{orders: map[string]order{}}
	listener, err := net.Listen("tcp", *addr)
	if err == nil && *design == "textbook" {
		s, err = openTextbook(*store)
	}
	if err != nil {
		log.Fatal(err)
	}
	log.Print("http://", listener.Addr())
	if *design == "fiber" {
		log.Fatal(serveFiber(listener, s))
	}
	log.Fatal(http.Serve(listener, handler(s)))
}

func statusFor(id string) int {
	if id == "" {
		return http.StatusCreated
	}
	return http.StatusOK
}

func handler(s service) http.Handler {
	respond := func(w http.ResponseWriter, status int, body []byte, err error) {
		if err != nil {
			status, body = http.StatusInternalServerError, []byte(err.Error())
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}
	write := func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err == nil {
			body, err = s.write(r.Header.Get("Idempotency-Key"), r.PathValue("id"), body)
		}
		respond(w, statusFor(r.PathValue("id")), body, err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/orders", write)
	mux.HandleFunc("POST /api/orders/{id}/confirm", write)
	mux.HandleFunc("GET /effects", func(w http.ResponseWriter, _ *http.Request) {
		count, err := s.effects()
		respond(w, http.StatusOK, []byte(strconv.Itoa(count)), err)
	})
	return mux
}
