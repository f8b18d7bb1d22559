package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const budgetRules = `
import shop
def check(order):
    total = sum(shop.price(item) for item in order["items"])
    return {"allow": total < 1000, "reason": f"{total} {shop.CURRENCY}"}
`

const teaAndCake = `{"items": ["tea", "cake"]}`

// A client talks to a service on loopback.
type client struct {
	t      *testing.T
	server *httptest.Server
}

func startService(t *testing.T, timeout time.Duration) client {
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rt.Close() })
	tenants, err := newRegistry(rt, timeout)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(newHandler(tenants))
	t.Cleanup(server.Close)
	return client{t, server}
}

// expect makes a request, such as "PUT acme/rules", and checks the status and a part of the body.
func (c client) expect(request, body string, status int, part string) {
	c.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(c.t.Context(), method, c.server.URL+"/tenants/"+path, strings.NewReader(body))
	if err != nil {
		c.t.Error(err)
		return
	}
	response, err := c.server.Client().Do(r)
	if err != nil {
		c.t.Error(err)
		return
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status || !strings.Contains(string(got), part) {
		c.t.Errorf("%s: got %d %s, %v; want %d with %s", request, response.StatusCode, got, err, status, part)
	}
	if h := response.Header; h.Get("Content-Type") != "application/json" || h.Get("X-Content-Type-Options") != "nosniff" {
		c.t.Errorf("%s: headers %v", request, h)
	}
}

// keepChecking has a tenant check orders, all of which must be allowed, until stop is called.
func (c client) keepChecking(tenant string) (stop func()) {
	var group sync.WaitGroup
	var stopped atomic.Bool
	group.Go(func() {
		for isLast := false; !isLast; {
			isLast = stopped.Load()
			c.expect("POST "+tenant+"/check", teaAndCake, 200, `"allow":true`)
		}
	})
	return func() {
		stopped.Store(true)
		group.Wait()
	}
}

func TestRulesDecideOrders(t *testing.T) {
	c := startService(t, time.Minute)
	c.expect("POST acme/check", teaAndCake, 404, "no such tenant")
	c.expect("PUT acme/rules", budgetRules, 200, "")
	c.expect("POST acme/check", teaAndCake, 200, `{"allow":true,"reason":"750 EUR"}`)
	c.expect("POST acme/check", `{"items": ["teapot"]}`, 200, `{"allow":false,"reason":"2500 EUR"}`)
	c.expect("POST acme/check", `{"items": ["yacht"]}`, 422, "KeyError: 'yacht'")
	c.expect("GET acme/stats", "", 200, `"Jobs":3,"Failed":1`)
	c.expect("DELETE acme", "", 200, "")
	c.expect("POST acme/check", teaAndCake, 404, "no such tenant")
}

func TestBadRequestsAreRefused(t *testing.T) {
	c := startService(t, time.Minute)
	c.expect("PUT Acme!/rules", budgetRules, 400, "name")
	c.expect("PUT acme/rules", strings.Repeat("#", maxBody+1), 400, "too large")
	c.expect("POST acme/check", "{", 400, "JSON")
}

func TestRulesThatFailToLoadLeaveTheOldOnes(t *testing.T) {
	c := startService(t, time.Minute)
	c.expect("PUT acme/rules", budgetRules, 200, "")
	defer c.keepChecking("acme")()
	c.expect("PUT acme/rules", "def check(:", 422, "SyntaxError: invalid syntax (rules.py, line 1)")
	c.expect("PUT acme/rules", "x = 1", 422, "cannot import name 'check'")
	c.expect("PUT acme/rules", "check = 1", 422, "must be a function")
	c.expect("PUT acme/rules", "check, source = len, open(__file__)", 422, `"state"`)
	c.expect("PUT acme/rules", "x = bytes(1 << 30)", 422, `"limit"`)
}

func TestNewRulesTakeOverWithoutLosingACheck(t *testing.T) {
	c := startService(t, time.Minute)
	c.expect("PUT acme/rules", budgetRules, 200, "")
	for range 3 {
		defer c.keepChecking("acme")()
	}
	for version := range 10 {
		c.expect("PUT acme/rules", fmt.Sprintf("def check(order): return {'allow': True, 'reason': 'v%d'}", version), 200, "")
		c.expect("POST acme/check", teaAndCake, 200, fmt.Sprintf(`"v%d"`, version))
	}
}

func TestEndlessLoopsAreStoppedBesideAWorkingNeighbour(t *testing.T) {
	c := startService(t, time.Second)
	c.expect("PUT neighbour/rules", budgetRules, 200, "")
	defer c.keepChecking("neighbour")()
	c.expect("PUT spinner/rules", "while True: pass", 504, `"timeout"`)
	c.expect("PUT spinner/rules", `
def check(order):
    while order["items"]:
        try:
            while True: pass
        except BaseException: pass
    return {"allow": True}`, 200, "")
	c.expect("POST spinner/check", teaAndCake, 504, `"timeout"`)
	c.expect("POST spinner/check", "{}", 200, `"allow":true`)
}

func TestMemoryHogsAreStoppedBesideAWorkingNeighbour(t *testing.T) {
	c := startService(t, time.Minute)
	c.expect("PUT neighbour/rules", budgetRules, 200, "")
	defer c.keepChecking("neighbour")()
	c.expect("PUT hog/rules", `
hoard = []
def check(order):
    while order["items"]:
        hoard.append(bytes(100_000))
    return {"reason": f"{len(hoard)} kept"}`, 200, "")
	for range poolSize + 1 {
		c.expect("POST hog/check", teaAndCake, 422, `"kind":"limit","message":"MemoryError`)
	}
	c.expect("POST hog/check", "{}", 200, `"0 kept"`)
}

func TestTenantsShareNoState(t *testing.T) {
	c := startService(t, time.Minute)
	c.expect("PUT meddler/rules", "import shop\nshop.price = lambda item: 0\n"+budgetRules, 200, "")
	c.expect("PUT acme/rules", budgetRules, 200, "")
	c.expect("POST meddler/check", teaAndCake, 200, `"0 EUR"`)
	c.expect("POST acme/check", teaAndCake, 200, `"750 EUR"`)
}

func TestChecksShareNoState(t *testing.T) {
	c := startService(t, time.Minute)
	c.expect("PUT acme/rules", "seen = []\ndef check(order): return {'reason': f'{seen.append(order) or len(seen)} seen'}", 200, "")
	for range poolSize + 1 {
		c.expect("POST acme/check", teaAndCake, 200, `"1 seen"`)
	}
}

func TestATenantsTextStaysText(t *testing.T) {
	c := startService(t, time.Minute)
	for body, want := range map[string]struct {
		status int
		part   string
	}{
		`return {"reason": '<b>"\n'}`:   {200, `"reason":"\u003cb\u003e\"\n"`},
		`raise ValueError("<b>")`:       {422, `ValueError: \u003cb\u003e`},
		`return {"reason": "é" * 5000}`: {200, `"` + strings.Repeat("é", maxText) + `"`},
		`return {"allow": "<b>"}`:       {422, `"kind":"verdict"`},
	} {
		c.expect("PUT acme/rules", "def check(order): "+body, 200, "")
		c.expect("POST acme/check", teaAndCake, want.status, want.part)
	}
}
