package memory_test

import (
	"testing"
	"time"

	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/storetest"
)

func TestSuite(t *testing.T) {
	storetest.Run(t, func(_ *testing.T, now func() time.Time) (a, b store.Store) {
		s := memory.New(nil)
		s.Now = now
		return s, s
	})
}
