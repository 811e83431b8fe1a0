package relay

import (
	"errors"
	"net/url"
)

// parseURL also returns what of the URL can be logged. A password, a path and
// a query may all hold secrets.
func parseURL(text string) (parsed *url.URL, shown string, err error) {
	parsed, err = url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, "", errors.New("write a URL that begins with http:// or https://, and percent-encode any of @ : / ? # % in a password")
	}
	return parsed, parsed.Scheme + "://" + parsed.Host, nil
}

// withoutURL drops the URL that net/http puts in its errors.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
