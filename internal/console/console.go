// Package console embeds the browser pages: the console, the lab and the API
// viewer. They use only the public API, and load nothing from another host. All
// their addresses are relative, so a proxy may serve them at any sub-path.
package console

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"path"

	"github.com/bojanz/currency"
	"github.com/go-json-experiment/json"
	"github.com/swaggest/swgui/v5emb"
)

//go:embed page.html static
var files embed.FS

// policy allows no inline script or style, and no other host. Swagger UI's icons are data URLs.
const policy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// contentTypes is fixed, as the system's table may call a module plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
}

type page struct {
	Name, Title string
	HasLab      bool
}

// Pages returns a handler for each path.
func Pages(withLab bool) map[string]http.Handler {
	viewerFiles := v5emb.New("", "/openapi.yaml", "/docs/")
	pages := map[string]http.Handler{
		"/":                          page{"console", "Orders", withLab}.render(),
		"/docs":                      page{"docs", "API", withLab}.render(),
		"/docs/swagger-ui-bundle.js": viewerFiles,
		"/docs/swagger-ui.css":       viewerFiles,
		"/static/currencies.json":    serve(".json", currencyDigits()),
	}
	if withLab {
		pages["/lab"] = page{"lab", "Lab", withLab}.render()
	}
	for _, file := range must(files.ReadDir("static")) {
		name := "static/" + file.Name()
		pages["/"+name] = serve(path.Ext(name), must(files.ReadFile(name)))
	}
	return pages
}

// currencyDigits lets the console round a running total as the server will.
func currencyDigits() []byte {
	digits := map[string]uint8{}
	for _, code := range currency.GetCurrencyCodes() {
		digits[code], _ = currency.GetDigits(code)
	}
	return must(json.Marshal(digits))
}

func (p page) render() http.Handler {
	var html bytes.Buffer
	if err := template.Must(template.ParseFS(files, "page.html")).Execute(&html, p); err != nil {
		panic(err)
	}
	return serve(".html", html.Bytes())
}

func serve(extension string, content []byte) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		header := w.Header()
		header.Set("Content-Type", contentTypes[extension])
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache") // Modules of two releases must not mix.
		_, _ = w.Write(content)
	})
}

// must is for what is built into the binary, which cannot fail to be read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
