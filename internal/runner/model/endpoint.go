package model

import (
	"context"
	"io"
	"net/http"
	"time"
)

const (
	// A stream that is silent for this long counts as cut.
	maxSilence     = 5 * time.Minute
	maxStreamBytes = 64 << 20
	maxErrorBytes  = 64 << 10
)

// Endpoint is where a model is served. It is also the SDKs' HTTP client, so that both fail in the same way.
type Endpoint struct {
	URL, Model string
	// Key may be empty for a local server. KeyName is the variable that it came from.
	Key, KeyName string
	Transport    http.RoundTripper
}

// Do follows no redirect, which would take the key along, and returns any status but success as an [*Error].
func (e Endpoint) Do(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	body := &watched{cancel: cancel, silence: time.AfterFunc(maxSilence, cancel), ReadCloser: http.NoBody}
	res, err := e.Transport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		_ = body.Close()
		return nil, err
	}
	body.ReadCloser, res.Body = http.MaxBytesReader(nil, res.Body, maxStreamBytes), body
	if res.StatusCode < http.StatusMultipleChoices {
		return res, nil
	}
	defer res.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(res.Body, maxErrorBytes)) // the status alone says enough
	return nil, e.failure(res.StatusCode, res.Header, string(text))
}

// watched is a body whose request is cancelled when it falls silent.
type watched struct {
	io.ReadCloser
	silence *time.Timer
	cancel  func()
}

func (w *watched) Read(p []byte) (int, error) {
	w.silence.Reset(maxSilence)
	return w.ReadCloser.Read(p)
}

func (w *watched) Close() error {
	w.silence.Stop()
	defer w.cancel()
	return w.ReadCloser.Close()
}
