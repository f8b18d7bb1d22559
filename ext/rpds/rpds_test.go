package rpds_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/subpy/subpy/ext/internal/scripttest"
	_ "github.com/subpy/subpy/ext/rpds"
	"github.com/subpy/subpy/interp"
)

const prelude = "import gc, itertools\nfrom checks import raises\nfrom rpds import *\n"

func newSite(t *testing.T) *scripttest.Site { return scripttest.New(t, "rpds", "from .rpds import *") }

func TestCollectionsBehaveAsOnCPython(t *testing.T) { newSite(t).RunScript("testdata/persistent.py") }

func TestEndlessInputMeetsTheMemoryLimit(t *testing.T) {
	newSite(t).Start(interp.Config{Limits: interp.Limits{Memory: 8 << 20}}, prelude+`
for make in HashTrieSet, HashTrieMap.fromkeys, List, Stack, Queue, HashTrieMap().keys().union:
    with raises(MemoryError): make(range(1 << 40))
with raises(MemoryError): repr(List(['x' * 1000] * 100_000))`)
}

func TestVersionsShareTheirMemory(t *testing.T) {
	newSite(t).Start(interp.Config{Limits: interp.Limits{Memory: 16 << 20}}, prelude+`
m, items = HashTrieMap.fromkeys(range(20_000)), List(range(20_000))
versions = [(m.insert(i, i), items.push_front(i)) for i in range(1000)]
gc.collect()`)
}

func TestDeepNestingRaisesRecursionError(t *testing.T) {
	newSite(t).Start(interp.Config{}, prelude+`
for wrap in lambda x: List([x]), lambda x: HashTrieMap(a=x):
    a = b = 0
    for _ in range(40_000): a, b = wrap(a), wrap(b)
    for use in repr, hash, b.__eq__:
        with raises(RecursionError): use(a)`)
}

func TestCancellingStopsEndlessWork(t *testing.T) {
	for _, work := range []string{"hash(tree)", "tree == tree", "HashTrieSet(itertools.repeat(1))"} {
		ctx, cancel := context.WithCancel(t.Context())
		host, err := interp.NewModule("host", map[string]any{"cancel": func() { time.AfterFunc(10*time.Millisecond, cancel) }})
		if err != nil {
			t.Fatal(err)
		}
		in := newSite(t).Start(interp.Config{Modules: []*interp.Module{host}}, prelude+"import host\ntree = 0\nfor _ in range(100): tree = List(tree, tree)")
		if err := in.Exec(ctx, "host.cancel()\n"+work); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want a cancellation", work, err)
		}
	}
}

func TestTemplatesCopyCollectionsAndIterators(t *testing.T) {
	site := newSite(t)
	site.RunInCopies(site.Start(interp.Config{}, prelude+`
keys = [object() for _ in range(100)]
m = HashTrieMap.fromkeys(keys, [])
all_kinds = m, m.keys(), m.values(), m.items(), HashTrieSet(keys), List(keys), Stack(keys), Queue(keys[:-1]).enqueue(keys[-1])
begun = [(iterator := iter(c), next(iterator)) for c in all_kinds]`), `
assert all(m[key] == [] for key in keys) and all_kinds[4] == set(keys) and list(all_kinds[7]) == keys
assert [[first, *iterator] for iterator, first in begun] == [list(c) for c in all_kinds]
m[keys[0]].append('a change that no other copy sees')`)
}
