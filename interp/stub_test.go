package interp_test

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"iter"
	"math/big"
	"net/netip"
	"os"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

type (
	purchase struct {
		ID     int
		Lines  []struct{ SKU string }
		Parent *purchase
		Placed time.Time
		Note   string `py:",omitempty"`
	}
	query struct {
		Text   string `py:",required"`
		Within time.Duration
		Hosts  map[netip.Addr][]byte
	}
	headers struct {
		From string
		Type string `json:"content-type"`
	}
	page[T any] struct {
		Items []T
		List  json.RawMessage
	}
	tree []tree
)

var update = flag.Bool("update", false, "rewrite testdata/shop.pyi")

// The lint target has mypy check the stub, and testdata/uses_shop.py against it.
func TestStubDescribesEveryKindOfMember(t *testing.T) {
	members := failingMembers()
	for name, member := range map[string]any{
		"__doc__": "The shop's \"tools\"",
		"LIMIT":   big.NewInt(1), "NOTHING": nil, "None": 1, "pass": func() {},
		"cart":  interp.Expose(&cart{}).Describe("Add", interp.Func{Params: []string{"price", "count"}, Async: true, Doc: "Adds."}),
		"guest": interp.Expose(&cart{}, "Total"),
		"find": interp.Func{
			Go: func(context.Context, string, float64, []string, ...int) (page[purchase], error) {
				return page[purchase]{}, nil
			},
			Params: []string{"city", "scale", "tags", "ids"}, Defaults: map[string]any{"scale": 1, "tags": nil},
			Doc: "Finds orders.\n\nIt takes \"\"\" and C:\\new as text.", Async: true,
		},
		"search": interp.Func{Go: func(int, query) (headers, bool) { return headers{}, false }, Params: []string{"limit"}},
		"dict":   func(query) map[[2]int]tree { return nil },
		"rows":   func(*cart, func(purchase) bool) iter.Seq2[purchase, error] { return nil },
		"open":   func() (io.ReadCloser, <-chan complex128) { return nil, nil },
		"retry":  async(func(func(context.Context) (int, error), func()) {}),
	} {
		members[name] = member
	}
	shop, err := interp.NewModule("shop", members)
	if err != nil {
		t.Fatal(err)
	}
	const golden = "testdata/shop.pyi"
	if *update {
		if err := os.WriteFile(golden, []byte(shop.Stub()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || shop.Stub() != string(want) {
		t.Errorf("%v; got\n%s", err, shop.Stub())
	}
	const doc = "ast.get_docstring(next(n for n in ast.parse(text).body if getattr(n, 'name', '') == 'find'))"
	got, err := interp.Call[string](t.Context(), start(t, interp.Config{}, "import ast\ndef doc(text): return "+doc), "doc", shop.Stub())
	if want := members["find"].(interp.Func).Doc; got != want || err != nil {
		t.Errorf("the docstring is %q, %v", got, err)
	}
}
