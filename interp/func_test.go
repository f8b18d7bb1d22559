package interp_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

type filter struct {
	Limit int
	Tags  []string
}

func TestFuncTakesKeywordsAndDefaults(t *testing.T) {
	run[any](t, startTools(t, map[string]any{
		"weather": interp.Func{
			Go: func(_ context.Context, city string, days int, scale float64, unit *string) string {
				return fmt.Sprint(city, days, scale, unit)
			},
			Params: []string{"city", "days", "scale", "unit"}, Defaults: map[string]any{"days": 3, "scale": 2, "unit": nil}, Doc: "Forecasts.",
		},
		"greet": interp.Func{
			Go:     func(word string, wait time.Duration, names ...string) string { return fmt.Sprint(word, wait, names) },
			Params: []string{"word", "wait", "names"}, Defaults: map[string]any{"word": "hé\"\n", "wait": time.Second},
		},
		"search": interp.Func{Go: func(q string, f filter) string { return fmt.Sprint(q, f) }, Params: []string{"query"}},
		"push": interp.Func{
			Go:     func(counts []int) int { counts[0]++; return counts[0] },
			Params: []string{"counts"}, Defaults: map[string]any{"counts": []int{0}},
		},
		"plain": func(int, ...string) {},
		"later": interp.Func{Go: func() {}, Async: true, Doc: "Waits."},
	}), `
import pydoc
assert host.weather("Oslo") == "Oslo3 2 <nil>" and host.weather(scale=0.5, city="Rome", days=1) == "Rome1 0.5 <nil>"
assert host.greet() == 'hé"\n1s []' and host.greet("a", __import__("datetime").timedelta(), "b", "c") == "a0s [b c]"
assert host.search(limit=2, query="q") == "q{2 []}"
assert host.push() == host.push() == 1
for name, signature in dict(weather="(city, days=3, scale=2.0, unit=None)", greet="""(word='hé"\\n', wait=Ellipsis, *names)""",
        search="(query, **fields)", plain="(arg1, /, *args)", later="()").items():
    assert str(inspect.signature(getattr(host, name))) == signature, inspect.signature(getattr(host, name))
text = pydoc.plaintext.document(host)
assert "weather(city, days=3, scale=2.0, unit=None)\n        Forecasts." in text and "async later()\n        Waits." in text, text
assert inspect.iscoroutinefunction(host.later) and not inspect.iscoroutinefunction(host.plain)

with raises(TypeError, "weather() missing required argument 'city'"): host.weather(days=1)
with raises(TypeError, "Did you mean 'days'?"): host.weather("Oslo", day=1)
with raises(TypeError, "Did you mean 'limit'?"): host.search("q", limt=1)
with raises(TypeError, "given by name ('city') and position"): host.weather("Oslo", city="Rome")
with raises(TypeError, "weather().days: want int, got str"): host.weather("Oslo", "many")
with raises(TypeError, "greet().names[1]: want string, got int"): host.greet("a", __import__("datetime").timedelta(), "b", 1)
with raises(TypeError, "at most 4"): host.weather(1, 2, 3, 4, 5)
`)
}

func TestFuncThatDoesNotFitIsRefused(t *testing.T) {
	two := func(int, uint) {}
	for want, member := range map[string]any{
		"the function is nil":       interp.Func{},
		"want a function, got int":  interp.Func{Go: 1},
		"1 name for 2 parameters":   interp.Func{Go: two, Params: []string{"a"}},
		`"class" cannot be`:         interp.Func{Go: two, Params: []string{"a", "class"}},
		"two parameters are named":  interp.Func{Go: two, Params: []string{"a", "a"}},
		"named limit":               interp.Func{Go: func(int, filter) {}, Params: []string{"limit"}},
		"no parameter c":            interp.Func{Go: two, Params: []string{"a", "b"}, Defaults: map[string]any{"c": 1}},
		"b has no default":          interp.Func{Go: two, Params: []string{"a", "b"}, Defaults: map[string]any{"a": 1}},
		"is -1, which is no uint":   interp.Func{Go: two, Params: []string{"a", "b"}, Defaults: map[string]any{"b": -1}},
		"is 1.5, which is no uint":  interp.Func{Go: two, Params: []string{"a", "b"}, Defaults: map[string]any{"b": 1.5}},
		"both Async and":            interp.Func{Go: two, Async: true, NonBlocking: true},
		"cannot call Python":        interp.Func{Go: func(func()) {}, NonBlocking: true},
		"cannot expose nil":         interp.Expose((*cart)(nil)),
		"has no method Pay":         interp.Expose(&cart{}, "Pay"),
		"has no exposed method Add": interp.Expose(&cart{}, "Total").Describe("Add", interp.Func{}),
		"did not come from Expose":  interp.Exposed{},
		"the base of f is Nothing":  interp.Exception{Base: "Nothing"},
	} {
		if _, err := interp.NewModule("host", map[string]any{"f": member}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNonBlockingFuncRunsInPlace(t *testing.T) {
	var in *interp.Interpreter
	in = startTools(t, map[string]any{
		"add":  interp.Func{Go: func(a, b int) int { return a + b }, NonBlocking: true},
		"fail": interp.Func{Go: func() { panic("oops") }, NonBlocking: true},
		"reenter": interp.Func{NonBlocking: true, Go: func(ctx context.Context) bool {
			return errors.Is(in.Exec(ctx, "pass"), interp.ErrCycle)
		}},
	})
	run[any](t, in, `
assert host.add(1, 2) == 3 and host.reenter()
with raises(RuntimeError, "oops"): host.fail()`)
}

var (
	errMissing = errors.New("missing")
	errGone    = fmt.Errorf("gone: %w", errMissing)
)

type quotaError struct{ Used, Allowed int }

func (e *quotaError) Error() string { return fmt.Sprint("used ", e.Used) }

func failingMembers() map[string]any {
	failures := []error{fmt.Errorf("order 7: %w", errMissing), errGone, fmt.Errorf("slow down: %w", &quotaError{5, 3}), errors.New("other"),
		&interp.Error{Class: "host.Error", Message: "named"}}
	fail := func(i int) error { return failures[i] }
	return map[string]any{
		"Error":     interp.Exception{Doc: "Any of ours."},
		"Missing":   interp.Exception{Is: errMissing, Base: "LookupError"},
		"Gone":      interp.Exception{Is: errGone, Base: "Missing"},
		"OverQuota": interp.Exception{As: (*quotaError)(nil), Base: "Error"},
		"fail":      fail,
		"afail":     interp.Func{Go: fail, Async: true},
		"maker":     func() func(int) error { return fail },
	}
}

func TestModuleRaisesItsOwnExceptions(t *testing.T) {
	in := startTools(t, failingMembers())
	run[any](t, in, `
with raises(host.Missing, "order 7: missing") as caught: host.fail(0)
assert type(caught.error) is host.Missing and isinstance(caught.error, LookupError)
with raises(host.Gone): await host.afail(1)
with raises(host.Error, "slow down: used 5") as caught: host.maker()(2)
assert (type(caught.error), caught.error.used, caught.error.allowed) == (host.OverQuota, 5, 3)
with raises(RuntimeError, "other"): host.fail(3)
with raises(host.Error, "named"): host.fail(4)
assert host.Error.__doc__ == "Any of ours." and repr(host.Gone) == "<class 'host.Gone'>"`)
	_, err := interp.Run[any](t.Context(), in, "host.fail(1)")
	if _ = wantException(t, err, "host.Missing"); !errors.Is(err, errGone) {
		t.Errorf("%v has lost its cause", err)
	}
}

func TestExceptionsThatAreTheirOwnBasesAreRefused(t *testing.T) {
	_, err := interp.NewModule("host", map[string]any{"A": interp.Exception{Base: "B"}, "B": interp.Exception{Base: "A"}})
	if err == nil || !strings.Contains(err.Error(), "circle") {
		t.Errorf("got %v", err)
	}
}
