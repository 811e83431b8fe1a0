// Package onceward holds the API's contract, so that the server can serve it.
package onceward

import _ "embed"

// OpenAPI is the text of openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPI []byte
