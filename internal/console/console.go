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

	"github.com/swaggest/swgui/v5emb"

	"onceward"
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
		"/docs/":                     redirect("../docs"),
	}
	if withLab {
		pages["/lab"] = page{"lab", "Lab", withLab}.render()
		pages["/lab/"] = redirect("../lab")
	}
	for _, file := range must(files.ReadDir("static")) {
		name := "static/" + file.Name()
		pages["/"+name] = serve(path.Ext(name), must(files.ReadFile(name)))
	}
	for _, file := range must(onceward.JSClient.ReadDir("clients/js")) {
		pages["/static/js/"+file.Name()] = serve(".js", must(onceward.JSClient.ReadFile("clients/js/"+file.Name())))
	}
	return pages
}

// redirect keeps the address relative. [http.Redirect] would make it absolute, and lose a proxy's sub-path.
func redirect(to string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
	})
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
