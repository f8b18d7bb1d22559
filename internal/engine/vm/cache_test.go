package vm_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// Each function has one cached site, and check compares it with the look-up that has no cache.
const cachedSites = `
import builtins
class Meta(type): pass
class Root(metaclass=Meta): pass
class Left(Root): pass
class Right(Root): pass
class Both(Left, Right): pass
class Slotted: __slots__ = 'x', 'y'
class Getter:
    def __get__(self, instance, owner): return 'got'
    def __call__(self): return 'called'
instances = [Root(), Left(), Right(), Both(), Both(), Slotted()]
subjects = [*instances, Root, Left, Both]

def load(o): return o.x
def call(o): return o.x()
def store(o, v): o.x = v
def load_global(): return name
def store_global(v):
    global name
    name = v

def outcome(f, *args):
    try: return f(*args)
    except (AttributeError, TypeError, NameError) as e: return type(e)

def check(*chosen):
    for o in chosen:
        assert outcome(load, o) == outcome(getattr, o, 'x'), o
        assert outcome(call, o) == outcome(lambda: getattr(o, 'x')()), o
    assert outcome(load_global) == globals().get('name', vars(builtins).get('name', NameError))

def check_store(o, v):
    cached = outcome(store, o, v), outcome(getattr, o, 'x')
    assert cached == (outcome(setattr, o, 'x', v), outcome(getattr, o, 'x')), o
`

var (
	changes = strings.Split(`outcome(setattr, INSTANCE, 'x', VALUE); outcome(delattr, INSTANCE, 'x'); check_store(INSTANCE, VALUE)
outcome(setattr, INSTANCE, 'y', VALUE); outcome(delattr, INSTANCE, 'y'); outcome(vars, INSTANCE); INSTANCE = Both()
outcome(setattr, INSTANCE, '__dict__', {'x': VALUE}); outcome(setattr, INSTANCE, '__class__', CLASS)
outcome(setattr, CLASS, 'x', VALUE); outcome(delattr, CLASS, 'x'); outcome(setattr, Meta, 'x', VALUE); outcome(delattr, Meta, 'x')
CLASS.__getattr__ = lambda self, name: 'fallback'; outcome(delattr, CLASS, '__getattr__')
CLASS.__getattribute__ = lambda self, name: 'always'; outcome(delattr, CLASS, '__getattribute__')
Getter.__set__ = lambda *args: None; outcome(delattr, Getter, '__set__'); Both.__bases__ = Both.__bases__[::-1]
store_global(VALUE); globals().pop('name', 0); builtins.name = VALUE; outcome(delattr, builtins, 'name'); globals()[str(NUMBER)] = 0`, "\n")
	placeholders = map[string][]string{
		"INSTANCE": {"subjects[0]", "subjects[1]", "subjects[3]", "subjects[4]", "subjects[5]"},
		"CLASS":    {"Root", "Left", "Right", "Both"},
		"VALUE": {
			"NUMBER", "lambda *args: (NUMBER, len(args))", "property(lambda self: NUMBER)", "Getter()",
			"classmethod(lambda cls: cls)", "staticmethod(lambda: NUMBER)",
		},
	}
	placeholder = regexp.MustCompile(`\b[A-Z]{5,}\b`)
)

func randomChange(r *rand.Rand) string {
	choices := strings.Split(strings.Join(changes, "; "), "; ")
	change := placeholder.ReplaceAllStringFunc(choices[r.IntN(len(choices))], func(name string) string {
		if options := placeholders[name]; options != nil {
			return options[r.IntN(len(options))]
		}
		return name
	})
	return strings.ReplaceAll(change, "NUMBER", fmt.Sprint(r.Uint32()))
}

func TestCachesAgreeWithUncachedLookups(t *testing.T) {
	for seed := range uint64(30) {
		inSession(t, func(s session) {
			r := rand.New(rand.NewPCG(seed, 0))
			watched := fmt.Sprintf("check(*subjects[%d:][:%d])", r.IntN(9), 1+r.IntN(5)) // few enough for the caches to hit
			var history []string
			for ok := s.run(cachedSites); ok && len(history) < 200; {
				history = append(history, randomChange(r))
				if ok = s.run(history[len(history)-1] + "\n" + watched + "\n" + watched); !ok {
					s.Logf("seed %d, after:\n%s", seed, strings.Join(history, "\n"))
				}
			}
		})
	}
}
