// Package onceward holds the files that the server serves from outside its own folders.
package onceward

import "embed"

// OpenAPI is the text of openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPI []byte

// JSClient is the JavaScript client, through which the console makes its requests.
//
//go:embed clients/js/*.js
var JSClient embed.FS
