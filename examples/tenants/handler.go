package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

const (
	maxBody = 64 << 10 // bytes in a request
	maxText = 1000     // characters of a tenant's text in a response
)

var (
	tenantName    = regexp.MustCompile(`^[a-z0-9-]{1,40}$`)
	errBadRequest = errors.New("bad request")
)

// An endpoint returns what to send as JSON.
type endpoint func(ctx context.Context, tenant string, body []byte) (any, error)

func newHandler(tenants *registry) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("PUT /tenants/{name}/rules", endpoint(func(ctx context.Context, tenant string, body []byte) (any, error) {
		return struct{}{}, tenants.store(ctx, tenant, body)
	}))
	mux.Handle("POST /tenants/{name}/check", endpoint(func(ctx context.Context, tenant string, body []byte) (any, error) {
		var order Order
		if err := json.Unmarshal(body, &order); err != nil {
			return nil, fmt.Errorf("%w: %w", errBadRequest, err)
		}
		verdict, err := tenants.check(ctx, tenant, order)
		verdict.Reason = clip(verdict.Reason)
		return verdict, err
	}))
	mux.Handle("GET /tenants/{name}/stats", endpoint(func(_ context.Context, tenant string, _ []byte) (any, error) {
		pool, err := tenants.lookup(tenant)
		if err != nil {
			return nil, err
		}
		return pool.Stats(), nil
	}))
	mux.Handle("DELETE /tenants/{name}", endpoint(func(_ context.Context, tenant string, _ []byte) (any, error) {
		return struct{}{}, tenants.remove(tenant)
	}))
	return http.MaxBytesHandler(mux, maxBody)
}

// ServeHTTP sends a tenant's text only inside JSON strings, with markup escaped, so no browser takes it for a page.
func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	result, err := e.call(r)
	if err != nil {
		status, result = describe(err)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(result) // it fails only if the client has left
}

func (e endpoint) call(r *http.Request) (any, error) {
	tenant := r.PathValue("name")
	if !tenantName.MatchString(tenant) {
		return nil, fmt.Errorf("%w: a tenant's name must match %s", errBadRequest, tenantName)
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errBadRequest, err)
	}
	return e(r.Context(), tenant, body)
}

// A failure is the body of a response that is not 200 OK.
type failure struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

func describe(err error) (status int, _ failure) {
	status, kind, message := http.StatusInternalServerError, "internal", "internal error"
	exception, isException := errors.AsType[*interp.Error](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		status, kind, message = http.StatusGatewayTimeout, "timeout", "the rules took too long"
	case errors.As(err, new(*interp.LimitError)) && isException:
		status, kind, message = http.StatusUnprocessableEntity, "limit", exception.Error()
	case isException:
		status, kind, message = http.StatusUnprocessableEntity, "exception", exception.Error()
	case errors.As(err, new(*interp.ValueError)):
		status, kind, message = http.StatusUnprocessableEntity, "verdict", err.Error()
	case errors.As(err, new(*runtime.CopyError)):
		status, kind, message = http.StatusUnprocessableEntity, "state", err.Error()
	case errors.Is(err, errBadRequest):
		status, kind, message = http.StatusBadRequest, "request", err.Error()
	case errors.Is(err, errNoTenant):
		status, kind, message = http.StatusNotFound, "tenant", err.Error()
	case errors.Is(err, runtime.ErrOverloaded), errors.Is(err, errFull):
		status, kind, message = http.StatusServiceUnavailable, "overload", err.Error()
	}
	return status, failure{kind, clip(message)}
}

func clip(text string) string { return fmt.Sprintf("%.*s", maxText, text) }
