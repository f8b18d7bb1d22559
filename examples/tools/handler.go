package main

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
)

const (
	maxScriptSize = 256 << 10
	maxRunning    = 64 // so that all budgets together are bounded too
)

func newHandler(scripts *runner) http.Handler {
	mux, running := http.NewServeMux(), make(chan struct{}, maxRunning)
	mux.HandleFunc("GET /tools.pyi", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, scripts.stub) // it fails only if the client has left
	})
	mux.HandleFunc("POST /run", func(w http.ResponseWriter, r *http.Request) {
		script, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxScriptSize))
		if err != nil {
			status := http.StatusBadRequest
			if errors.As(err, new(*http.MaxBytesError)) {
				status = http.StatusRequestEntityTooLarge
			}
			http.Error(w, err.Error(), status)
			return
		}
		select {
		case running <- struct{}{}:
			defer func() { <-running }()
		case <-r.Context().Done():
			return
		}
		result, err := scripts.run(r.Context(), string(script))
		if err != nil {
			slog.ErrorContext(r.Context(), "running a script", "error", err)
			http.Error(w, "the script could not be run", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result)
	})
	return mux
}
