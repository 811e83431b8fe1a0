package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"
)

func checkHealth(ctx context.Context, args []string, p process) error {
	flags := newFlagSet()
	setting := flags.String("addr", defaultAddr, "where the server listens, as HOST:PORT")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	addr, err := resolve(*setting)
	if err != nil {
		return err
	}
	if addr.IP == nil || addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+addr.String()+"/readyz", nil)
	if err != nil {
		return err
	}
	// A transport of its own, so that HTTP_PROXY does not apply.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 4 * time.Second}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("the server at %s is not ready: %w", addr, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server at %s is not ready: /readyz answers %s", addr, response.Status)
	}
	return nil
}
