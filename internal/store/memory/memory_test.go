package memory_test

import (
	"testing"

	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/storetest"
)

func TestSuite(t *testing.T) {
	storetest.Run(t, func(*testing.T) (a, b store.Store) {
		s := memory.New(nil)
		return s, s
	})
}
