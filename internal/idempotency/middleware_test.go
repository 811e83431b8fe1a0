package idempotency_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"onceward/internal/idempotency"
	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/web"
)

// mount puts one of chi's own middlewares and a plain handler inside the key middleware.
func mount(s store.Store, handler http.HandlerFunc) (post func() *httptest.ResponseRecorder) {
	keyed := idempotency.Middleware[store.Change]{
		Guard: newGuard(s).Guard,
		Owner: func(*http.Request) string { return storetest.Owner },
		Fail: func(w http.ResponseWriter, _ *http.Request, err error) {
			status := http.StatusInternalServerError
			if errors.Is(err, idempotency.ErrUnavailable) {
				status = http.StatusServiceUnavailable
			}
			http.Error(w, err.Error(), status)
		},
	}
	router := chi.NewRouter()
	router.With(web.ManageConnection, web.Correlate, keyed.Wrap, middleware.SetHeader("X-Inner", "ran")).Post("/things", handler)
	return func() *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/things", strings.NewReader(`{"a": 1}`))
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Idempotency-Key", "key")
		router.ServeHTTP(w, r)
		return w
	}
}

func succeed(w http.ResponseWriter, r *http.Request) {
	change := storetest.Create("", "")
	idempotency.Stage(r, change)
	w.WriteHeader(http.StatusCreated)
	_, _ = w.Write(change.Body())
}

func TestAnOrdinaryHandlerStagesAChangeAndItsRetryReplays(t *testing.T) {
	s := memory.New(nil)
	post := mount(s, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		testkit.Equal(t, "the body", string(body), `{"a": 1}`)
		succeed(w, r)
	})
	first, retry := post(), post()
	testkit.Equal(t, "statuses", [2]int{first.Code, retry.Code}, [2]int{201, 201})
	testkit.Equal(t, "the inner middleware's header", first.Header().Get("X-Inner"), "ran")
	testkit.Equal(t, "replayed", retry.Header().Get("Idempotent-Replayed"), "true")
	testkit.Equal(t, "the replay", retry.Body.String(), first.Body.String())
	testkit.Equal(t, "events", len(storetest.Events(t, s)), 1)
}

func TestOnlyAStagedSuccessIsRecorded(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		status  int
	}{
		"a 2xx with nothing staged": {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) }, 500},
		"no answer at all":          {func(http.ResponseWriter, *http.Request) {}, 500},
		"a body that no replay could repeat": {func(w http.ResponseWriter, r *http.Request) {
			succeed(w, r)
			_, _ = io.WriteString(w, "more")
		}, 500},
		"a refusal after staging": {func(w http.ResponseWriter, r *http.Request) {
			idempotency.Stage(r, storetest.Create("", ""))
			http.Error(w, "no", http.StatusTeapot)
		}, 418},
	} {
		s := memory.New(nil)
		testkit.Equal(t, name, mount(s, c.handler)().Code, c.status)
		testkit.Equal(t, name+" is recorded", storetest.Live(t, s, "key") || len(storetest.Events(t, s)) > 0, false)
	}
}

func TestAHandlerThatLosesRunsAgainWithANewBuffer(t *testing.T) {
	s, runs := memory.New(nil), 0
	storetest.Win(t, s, storetest.Record("other"), storetest.Create("taken", ""))
	answer := mount(s, func(w http.ResponseWriter, r *http.Request) {
		if runs++; runs > 1 {
			succeed(w, r)
			return
		}
		change := storetest.Create("taken", "")
		idempotency.Stage(r, change)
		w.Header().Set("Location", "/taken")
		_, _ = w.Write(change.Body())
	})()
	testkit.Equal(t, "status and runs", [2]int{answer.Code, runs}, [2]int{201, 2})
	testkit.Equal(t, "the first run shows", strings.Contains(answer.Header().Get("Location")+answer.Body.String(), "taken"), false)
}
