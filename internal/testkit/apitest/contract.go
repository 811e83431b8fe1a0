package apitest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"onceward"
)

// Contract returns openapi.yaml with its open schemas closed, so that the
// server cannot send a member or a code that is not documented.
var Contract = sync.OnceValue(func() *openapi3.T {
	contract, err := openapi3.NewLoader().LoadFromData(onceward.OpenAPI)
	if err == nil {
		err = contract.Validate(context.Background())
	}
	if err != nil {
		panic(err)
	}
	for _, schema := range contract.Components.Schemas {
		closeSchema(schema.Value)
	}
	return contract
})

func closeSchema(schema *openapi3.Schema) {
	if values, ok := schema.Extensions["x-extensible-enum"].([]any); ok {
		schema.Enum = values
	}
	for _, property := range schema.Properties {
		schema.AdditionalProperties.Has = cmp.Or(schema.AdditionalProperties.Has, new(false))
		closeSchema(property.Value)
	}
}

var router = sync.OnceValue(func() routers.Router {
	router, err := gorillamux.NewRouter(Contract())
	if err != nil {
		panic(err)
	}
	return router
})

func validationInput(request *http.Request) (*openapi3filter.RequestValidationInput, error) {
	route, params, err := router().FindRoute(request)
	options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	return &openapi3filter.RequestValidationInput{Request: request, Route: route, PathParams: params, Options: options}, err
}

// ValidateRequest checks a request against the contract.
func ValidateRequest(request *http.Request) error {
	input, err := validationInput(request)
	if err != nil {
		return err
	}
	return openapi3filter.ValidateRequest(request.Context(), input)
}

// validateAnswer holds an error from a route that the contract lacks to the Problem schema.
func validateAnswer(request *http.Request, answer Answer) error {
	input, err := validationInput(request)
	switch {
	case request.Method == http.MethodHead, err != nil && answer.Status < http.StatusBadRequest:
		return nil // No body, or a page.
	case err != nil:
		return Contract().Components.Schemas["Problem"].Value.VisitJSON(answer.json)
	default:
		return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: input, Options: input.Options,
			Status: answer.Status, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(answer.Body)),
		})
	}
}
