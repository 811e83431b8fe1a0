package console_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"onceward/internal/api"
	"onceward/internal/console"
	"onceward/internal/store/postgres"
	"onceward/internal/store/sqlstore"
	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
)

// startNginx runs the configuration that the docs give, before these servers, and returns its URL.
func startNginx(t *testing.T, servers ...string) *url.URL {
	program, err := exec.LookPath("nginx")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/nginx"); err != nil {
			testkit.Missing(t, "nginx", "nginx-light")
		}
	}
	page, err := os.ReadFile("../../docs/operating.md")
	testkit.Must(t, err)
	documented := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(page)
	port, err := testkit.FreePort()
	testkit.Must(t, err)
	settings := strings.NewReplacer("listen 80;", "listen 127.0.0.1:"+port+";", "server 127.0.0.1:8080;", "server "+strings.Join(servers, "; server ")+";").Replace(string(documented[1]))

	folder := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "nginx.conf"), []byte(`daemon off; master_process off; pid pid; events {}
		http { access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .; `+settings+`}`), 0o600))
	command := exec.Command(program, "-p", folder, "-c", "nginx.conf", "-e", "stderr")
	command.Stderr = os.Stderr
	testkit.Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	address := "127.0.0.1:" + port
	testkit.Eventually(t, "nginx listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return &url.URL{Scheme: "http", Host: address}
}

func TestTwoReplicasBehindAProxyAtASubPath(t *testing.T) {
	database := pgtest.Database(t)
	var addresses []string
	var served [2]atomic.Int64
	for i := range served {
		kept, err := postgres.Open(t.Context(), database, sqlstore.Options{})
		testkit.Must(t, err)
		handler := api.New(api.Config{Store: kept, Pages: console.Pages(true)})
		replica := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			served[i].Add(1)
			handler.ServeHTTP(w, r)
		}))
		t.Cleanup(func() {
			replica.Close()
			testkit.Must(t, kept.Close())
		})
		addresses = append(addresses, replica.Listener.Addr().String())
	}
	b := tabOn(t, httputil.NewSingleHostReverseProxy(startNginx(t, addresses...)))
	b.pageURL += "/shop"
	b.URL = "http://" + addresses[0]

	for _, id := range []string{"#1001", "INV/2026/001"} {
		b.open("/")
		b.click("New order")
		b.fill("/id", id, "/currency", "GBP", "/items/0/sku", "MUG", "/items/0/quantity", "2", "/items/0/unitPrice", "6.50")
		b.suffer(loseAnswer)
		b.click("Create draft")
		b.click("Retry")
		b.shows("#notice", "done (replayed)")
		b.click("Confirm")
		b.click("Ship…")
		b.click("All")
		b.click("Record the shipment")
		b.shows("#view", "Order "+id, "fulfilled revision 4", "3. shipped")
	}
	b.Stored(2, 8)

	b.click("Lab")
	b.clickIn("#scenario-3", "Run")
	b.shows("#scenario-3", "Business effects 1")
	b.click("API")
	b.openCreateInViewer()
	b.click("Execute")
	b.shows(".live-responses-table", "201", "/shop/api/orders/")
	testkit.Equal(t, "both replicas served", served[0].Load() > 0 && served[1].Load() > 0, true)
}
