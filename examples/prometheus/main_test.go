package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestScrapeShowsTheWorkDone(t *testing.T) {
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	handler, err := newHandler(t.Context(), rt)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	get := func(path string) string {
		response, err := server.Client().Get(server.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("%s: %s, %s, %v", path, response.Status, body, err)
		}
		return string(body)
	}

	for range 3 {
		get("/work")
	}
	metrics := get("/metrics")
	for _, want := range []string{
		"subpy_interpreters 2", "subpy_calls_total 3", "# TYPE subpy_calls_total counter",
		`subpy_pool_jobs_total{pool="squares"} 3`, `subpy_pool_idle_interpreters{pool="squares"} 2`,
	} {
		if !strings.Contains(metrics, want+"\n") {
			t.Errorf("the metrics lack %s:\n%s", want, metrics)
		}
	}
}
