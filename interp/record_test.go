package interp_test

import (
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

func TestStructWithNoExportedFieldsIsRefused(t *testing.T) {
	type secret struct{ sku string }
	type blank struct {
		Hidden int `json:"-"`
		_      int
	}
	in := startConverting(t, "")
	wantUnsendable(t, in, struct{ Item *secret }{&secret{"A-17"}}, "args[0].item: interp_test.secret has no exported fields")
	wantUnsendable(t, in, struct{ secret }{}, "has no exported fields")
	wantUnfit[secret](t, in, "{'sku': 'A-17'}", "has no exported fields")
	roundTrip(t, in, map[string]struct{}{"a": {}}, "{'a': {}}")
	roundTrip(t, in, blank{}, "{}")
}

func TestValueThatSharesNoFieldWithAStructIsRefused(t *testing.T) {
	type verdict struct {
		Blocked bool
		Reason  string
	}
	in := start(t, interp.Config{}, "import collections, dataclasses, decimal, types")
	for _, expression := range []string{
		`ValueError("no such order")`, `{"error": "no such order"}`, `{"Blocked": True}`, "collections.defaultdict(bool, a=1)",
		"types.SimpleNamespace(a=1)", "dataclasses.make_dataclass('D', ['a'])(1)", "lambda: 1", "decimal.Decimal(1)", "types",
	} {
		wantUnfit[verdict](t, in, expression, "want interp_test.verdict, got ")
	}
	for _, expression := range []string{"{}", "types.SimpleNamespace()", "dataclasses.make_dataclass('D', [])()", "{'blocked': False, 'more': 1}"} {
		wantValue(t, in, expression, verdict{})
	}
}

func TestTagsShapeAStruct(t *testing.T) {
	type line struct {
		SKU   string    `json:"code" py:",required"`
		Count int64     `json:"count,string,omitempty"`
		Dash  bool      `py:"-,"`
		Tags  []string  `py:",omitempty"`
		Due   time.Time `py:"due,omitzero"`
		Skip  int       `json:"-"`
	}
	in := startConverting(t, "")
	roundTrip(t, in, line{SKU: "a"}, "{'code': 'a', 'count': 0, '-': False}")
	wantRepr(t, in, line{Tags: []string{}, Due: time.Time{}.Local(), Skip: 1}, "{'code': '', 'count': 0, '-': False}")
	wantValue(t, in, "{'code': '', 'count': '12', 'skip': 1}", line{Count: 12})
	wantUnfit[line](t, in, "{'code': '', 'count': 'many'}", `count: want int64, got "many"`)
	wantUnfit[[]line](t, in, "[{'count': 1}]", "[0].code: the field is required")
	wantUnfit[line](t, in, "{}", "code: the field is required")
}

func TestEmbeddedStructsFollowEncodingJSON(t *testing.T) {
	type Base struct{ ID, Rank int }
	type Secret struct{ Password string }
	type inner struct{ Depth int }
	type Count int
	type user struct {
		sync.Mutex
		*Base
		Secret `json:"-"`
		inner  `json:"nested"`
		*Count
		Level int `json:"rank"`
	}
	type node struct {
		*node
		Name string
	}
	type Other struct{ ID int }
	type clash struct {
		Base
		Other
	}
	type unreachable struct{ *inner }
	in := startConverting(t, "")
	roundTrip(t, in, &user{Base: &Base{ID: 1}, inner: inner{2}, Count: new(Count(3)), Level: 4}, "{'id': 1, 'nested': {'depth': 2}, 'count': 3, 'rank': 4}")
	roundTrip(t, in, node{node: nil, Name: "n"}, "{'name': 'n'}")
	wantUnsendable(t, in, clash{}, "has two fields named id")
	wantUnfit[unreachable](t, in, "{'depth': 1}", "unexported embedded")
}

func TestUnknownKeyInArgumentOfAGoFunctionRaisesTypeError(t *testing.T) {
	type line struct {
		SKU      string `py:"sku,required"`
		Quantity int
	}
	in := startWith(t, map[string]any{
		"add":   func(line) {},
		"order": func(map[string][]*line) {},
		"ping":  func(netip.Addr) {},
	}, "import types\nhost.add(types.SimpleNamespace(sku='a', more=1))")
	for call, want := range map[string]string{
		"host.add({'sku': 'a', 'quantiy': 2})":    `add().args[0]: unknown key "quantiy"; did you mean "quantity"?`,
		"host.order({'x': [{'sku': 'a', 1: 2}]})": `order().args[0]["x"][0]: unknown key of type int`,
		"host.add(quantity=2)":                    "add().args[0].sku: the field is required",
		"host.ping()":                             "ping() takes 1 argument (0 given)",
	} {
		if e := wantException(t, in.Exec(t.Context(), call), "TypeError"); e.Message != want {
			t.Errorf("%s: got %q, want %q", call, e.Message, want)
		}
	}
}
