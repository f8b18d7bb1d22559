package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A client talks to a service on loopback.
type client struct {
	t      *testing.T
	server *httptest.Server
}

// startService has two faulty tools besides the shop's. Unless adjust sets them, no limit of time is reached.
func startService(t *testing.T, adjust func(*budget)) (c client, hanging <-chan struct{}) {
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	began, over := make(chan struct{}, 1), make(chan struct{})
	t.Cleanup(func() { close(over); rt.Close() })
	b := defaultBudget
	b.limits.CPU, b.elapsed = time.Hour, time.Hour
	adjust(&b)
	scripts, err := newRunner(t.Context(), rt, func() map[string]any {
		tools := shopTools()
		tools["panics"] = interp.Func{Go: func() { panic("a bug in a tool") }, Async: true}
		tools["hangs"] = interp.Func{Go: func() { began <- struct{}{}; <-over }, Async: true}
		return tools
	}, b)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(newHandler(scripts))
	t.Cleanup(server.Close)
	return client{t, server}, began
}

func (c client) request(method, path, body string) (status int, answer []byte) {
	r, err := http.NewRequestWithContext(c.t.Context(), method, c.server.URL+path, strings.NewReader(body))
	var response *http.Response
	if err == nil {
		response, err = c.server.Client().Do(r)
	}
	if err == nil {
		defer response.Body.Close()
		status = response.StatusCode
		answer, err = io.ReadAll(response.Body)
	}
	if err != nil && c.t.Context().Err() == nil {
		c.t.Error(err)
	}
	return status, answer
}

func (c client) run(script string) (result outcome) {
	c.t.Helper()
	if status, answer := c.request("POST", "/run", script); status != http.StatusOK || json.Unmarshal(answer, &result) != nil {
		c.t.Errorf("%q gave %d %s", script, status, answer)
	}
	return result
}

func (c client) wantHealthy() {
	c.t.Helper()
	if got := c.run("import os, tools\ntools.cart.add('Rome')\n[tools.cart.total(), os.listdir(), 'left' in dir(tools)]"); string(got.Value) != "[9900,[],false]" {
		c.t.Errorf("the next script got %+v", got)
	}
}

func TestScriptGivesItsValueOutputAndFiles(t *testing.T) {
	c, _ := startService(t, func(*budget) {})
	got := c.run(`
import asyncio, os, sys, tools
forecasts = await asyncio.gather(*(tools.weather(city, days=2) for city in tools.cities()))
print("one", end=" "); print("two", file=sys.stderr); print("three")
try: tools.cart.add("Atlantis")
except tools.NotFound: tools.cart.add("Oslo")
os.mkdir("out")
unclosed = open("out/total.bin", "wb")
unclosed.write(b"\xff%d" % tools.cart.total())
tools.left = 1
{forecast["city"]: max(forecast["highs"]) for forecast in forecasts}`)
	if string(got.Value) != `{"Oslo":14,"Rome":27}` || got.Output != "one two\nthree\n" || got.Error != "" ||
		len(got.Files) != 1 || string(got.Files["out/total.bin"]) != "\xff12900" {
		t.Errorf("got %+v", got)
	}
	c.wantHealthy()
}

func TestScriptThatGoesWrongIsToldWhyAndHarmsNoOther(t *testing.T) {
	c, _ := startService(t, func(*budget) {})
	for _, test := range []struct{ script, message, limit string }{
		{"print(1", "SyntaxError: '(' was never closed", ""},
		{"1 / 0", "ZeroDivisionError", ""},
		{"raise SystemExit(3)", "SystemExit: 3", ""},
		{"import numpy", "ModuleNotFoundError", ""},
		{"object()", "object", ""},
		{"tools.weather('Oslo')", "coroutine", ""},
		{"await tools.weather('Atlantis')", `tools.NotFound: no such city: "Atlantis"`, ""},
		{"await tools.weather('Oslo', days=9)", "ValueError: days must be", ""},
		{"await tools.weather(town='Oslo')", "missing required argument 'city'", ""},
		{"await tools.panics()", "a bug in a tool", ""},
		{"tools.cart.cents", "AttributeError", ""},
		{"open('/etc/passwd')", "FileNotFoundError", ""},
		{"import subprocess; subprocess.run(['true'])", "PermissionError", ""},
		{"def f(): f()\nf()", "RecursionError", "Recursion"},
		{"kept = bytearray(65 << 20)", "MemoryError", "Memory"},
		{"while True: print('y' * 99)", "OSError", "Output"},
		{"open('big', 'wb').write(bytes(5 << 20))", "No space left", "Quota"},
		{"for _ in range(101):\n    try: tools.cart.total()\n    except Exception: pass", "", "GoCalls"},
		{"import threading\nwhile True: threading.Thread(target=threading.Event().wait).start()", "RuntimeError", "Threads"},
	} {
		got := c.run("import tools\n" + test.script)
		if got.Error == "" || !strings.Contains(got.Error, test.message) || got.Limit != test.limit {
			t.Errorf("%q gave the error %q and the limit %q", test.script, got.Error, got.Limit)
		}
		c.wantHealthy()
	}
	got := c.run("print('so far')\nopen('draft', 'w').write('x')\n{}['key']")
	if !strings.Contains(got.Traceback, "line 3, in <module>\n    {}['key']\n") || got.Output != "so far\n" || string(got.Files["draft"]) != "x" {
		t.Errorf("got %+v", got)
	}
}

func TestEndlessScriptRunsOutOfCPU(t *testing.T) {
	const limit = 50 * time.Millisecond
	c, _ := startService(t, func(b *budget) { b.limits.CPU = limit })
	if got := c.run("while True:\n    try:\n        while True: pass\n    except BaseException: pass"); got.Limit != "CPU" || got.CPUSeconds < limit.Seconds() {
		t.Errorf("got %+v", got)
	}
}

func TestScriptThatWaitsRunsOutOfTime(t *testing.T) {
	c, _ := startService(t, func(b *budget) { b.elapsed = 50 * time.Millisecond })
	for _, script := range []string{"import tools; await tools.hangs()", "import time; time.sleep(1e6)"} {
		if got := c.run(script); got.Limit != "Elapsed" {
			t.Errorf("%q gave %+v", script, got)
		}
	}
}

func TestOthersRunWhileAToolHangs(t *testing.T) {
	var stuck, others sync.WaitGroup
	c, hanging := startService(t, func(*budget) {})
	t.Cleanup(stuck.Wait) // the test's context ends its request
	stuck.Go(func() { c.request("POST", "/run", "import tools; await tools.hangs()") })
	<-hanging
	for i := range 20 {
		others.Go(func() {
			if got := c.run(fmt.Sprintf("import tools\nfor _ in range(%d): tools.cart.add('Rome')\ntools.cart.total()", i)); string(got.Value) != fmt.Sprint(i*9900) {
				t.Errorf("script %d got %+v", i, got)
			}
		})
	}
	others.Wait()
}

func TestStubIsServedAndLargeScriptsAreRefused(t *testing.T) {
	c, _ := startService(t, func(*budget) {})
	if _, stub := c.request("GET", "/tools.pyi", ""); !strings.Contains(string(stub), "async def weather(city: str, days: int = 3) -> Forecast:") {
		t.Errorf("got %s", stub)
	}
	for size, want := range map[int]int{maxScriptSize: http.StatusOK, maxScriptSize + 1: http.StatusRequestEntityTooLarge} {
		if status, _ := c.request("POST", "/run", strings.Repeat("#", size)); status != want {
			t.Errorf("%d bytes gave %d", size, status)
		}
	}
}
