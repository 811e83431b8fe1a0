package main

import (
	"encoding/json"
	"sync"
)

// An orderMap is the floor: it decodes, keeps and encodes, and ignores keys.
type orderMap struct {
	mu     sync.Mutex
	orders map[string]order
}

func (m *orderMap) write(_, id string, body []byte) ([]byte, error) {
	var o order
	var err error
	if id == "" {
		o, err = newOrder(body)
	} else {
		m.mu.Lock()
		o = m.orders[id]
		m.mu.Unlock()
		o, err = o.confirmed(body)
	}
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	m.orders[o.ID] = o
	m.mu.Unlock()
	return json.Marshal(answer{o})
}

func (m *orderMap) effects() (revisions int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range m.orders {
		revisions += o.Revision
	}
	return revisions, nil
}
