package snapshot_test

import (
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/engine/importlib/snapshot"
)

func newView(files fstest.MapFS) snapshot.View {
	return snapshot.New(func(string) bool { return false }).Over(finder.Mount{FS: files}, "/lib")
}

func TestCompleteKeepsOnlyWhatCanBeImported(t *testing.T) {
	want := map[string]bool{
		"app/web.py": true, "app/shop/migrations/0001_initial.py": true, "app/old.pyc": true, "app/kernel.wasm": true,
		"app/stock.json": false, "app/page.html.py": false, "app/.git/hook.py": false, "app/a/b/c/d/deep.py": false,
		"site/six.py": true, "site/used/__init__.py": true, "site/used/late/module.py": true,
		"site/unused/__init__.py": false, "site/used-1.dist-info/RECORD": false,
		"lib/os.py": false,
	}
	files := fstest.MapFS{}
	for name := range want {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	view := newView(files)
	if _, err := view.ReadFile("/site/used/__init__.py"); err != nil || !view.Complete(t.Context(), []string{"/site", "/app/", "/lib"}) {
		t.Fatal("the snapshot is short:", err)
	}
	for name, isWanted := range want {
		if text, ok := view.Module("/" + name); ok != isWanted || ok && text != name {
			t.Errorf("%s: got %q, %v", name, text, ok)
		}
	}
}

func TestSnapshotIsBoundedAndLeavesTheRestToTheFiles(t *testing.T) {
	large := &fstest.MapFile{Data: make([]byte, snapshot.MaxSize/2)}
	view := newView(fstest.MapFS{"site/a.py": large, "site/b.py": large, "site/c.py": {}})
	if view.Complete(t.Context(), []string{"/site"}) {
		t.Error("more than the bound has fitted")
	}
	for name, isWanted := range map[string]bool{"/site/a.py": true, "/site/b.py": false, "/site/c.py": true} {
		_, ok := view.Module(name)
		if _, err := view.ReadFile(name); ok != isWanted || err != nil {
			t.Errorf("%s: kept %v, read %v", name, ok, err)
		}
	}
}
