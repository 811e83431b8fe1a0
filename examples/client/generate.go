// Package client is generated from openapi.yaml, with no edits.
package client

// go run shares CI's build cache. go tool ignores its compiler flags, and would build the standard library again.
//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen -generate types,client -package client -o client.gen.go ../../openapi.yaml
