package service

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
)

const checkTimeout = 2 * time.Second

// check is one thing that a process needs. Without an optional one it is still ready.
type check struct {
	name     string
	run      func(context.Context) error
	optional bool
}

// mountHealth adds /healthz, which answers while the process runs, and /readyz, which answers 200 while it should get work.
func mountHealth(running context.Context, mux chi.Router, log *slog.Logger, checks ...check) {
	mux.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	mux.Get("/readyz", func(w http.ResponseWriter, r *http.Request) {
		report := struct {
			Ready  bool            `json:"ready"`
			Checks map[string]bool `json:"checks"`
		}{running.Err() == nil, map[string]bool{}}
		for _, c := range checks {
			ctx, cancel := context.WithTimeout(r.Context(), checkTimeout)
			err := c.run(ctx)
			cancel()
			report.Checks[c.name] = err == nil
			if err != nil && !c.optional {
				report.Ready = false
				log.Warn("not ready", "check", c.name, "error", err)
			}
		}
		w.Header().Set("Content-Type", "application/json")
		if !report.Ready {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_ = json.MarshalWrite(w, report, json.Deterministic(true))
	})
}
