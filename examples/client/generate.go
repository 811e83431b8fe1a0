// Package client is generated from openapi.yaml, with no edits.
package client

//go:generate go tool oapi-codegen -generate types,client -package client -o client.gen.go ../../openapi.yaml
