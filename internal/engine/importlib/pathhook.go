package importlib

import (
	"io/fs"
	"slices"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/engine/object"
)

// A pathHook makes FileFinders for the entries of a path that are directories.
//
//py:type path_hook_for_FileFinder dict weakref
type pathHook struct {
	object.Header
	class   object.Value
	details []object.Value

	// The standard hook gives all callers one finder for an entry, until sys.path_importer_cache drops it.
	isShared bool
	issued   finder.Cache[*issuedFinder] `walk:"more" copy:"reset"`
}

// An issuedFinder is in sys.path_importer_cache, or on its way there.
type issuedFinder struct {
	finder object.Value
	listed bool // it has been seen in the cache

	// The state of the cache when it was issued.
	stamp uint64
	size  int
}

var hookQualifiedName = object.SharedStr("FileFinder.path_hook.<locals>.path_hook_for_FileFinder").Value()

func newPathHook(t *object.Thread, class object.Value, details []object.Value) *pathHook {
	hook := object.New[pathHook](t, pathHookType)
	hook.class, hook.details = class, slices.Clone(details)
	t.SetOwnAttr(hook.Value(), names.__name__, names.path_hook_for_FileFinder.Value())
	t.SetOwnAttr(hook.Value(), names.__qualname__, hookQualifiedName)
	t.SetOwnAttr(hook.Value(), names.__module__, machineryKey.Get(t).external.Get(names.__name__).Or(object.None))
	return hook
}

func (h *pathHook) walkMore(w *object.Walker) {
	for entry, issued := range h.issued.All() {
		w.Charge(len(entry))
		w.Value(issued.finder)
	}
}

//py:function fileFinder.path_hook(cls, *loader_details)
func makePathHook(t *object.Thread, cls object.Value, details []object.Value) *pathHook {
	return newPathHook(t, cls, details)
}

//py:slot Repr
func (h *pathHook) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<function FileFinder.path_hook.<locals>.path_hook_for_FileFinder at %#x>", t.Address(h.Value()))
}

//py:slot Call
func (h *pathHook) call(t *object.Thread, args object.Args) (object.Value, error) {
	if len(args.Values) != 1 {
		return object.Null, t.TypeErrorf("path_hook_for_FileFinder() takes one argument, a path")
	}
	r, entry := begin(t), args.Values[0]
	if r.isTrue(entry) && !r.hasType(entry, fs.ModeDir) {
		r.raiseAbout(object.ImportError, object.Null, entry, "only directories are supported")
	}
	return r.end(h.finderFor(r, entry))
}

func (h *pathHook) finderFor(r *run, entry object.Value) object.Value {
	// Making a finder lists nothing, so it costs little to make one that may not be used.
	fresh := r.call(h.class, append([]object.Value{entry}, h.details...)...)
	key, isText := object.AsStr(entry)
	cache, isDict := object.AsDict(r.setting(names.path_importer_cache))
	if !h.isShared || !isText || !isDict || r.failed() {
		return fresh
	}
	h.forgetDropped(r.t, cache, key.Text())
	issued, _ := h.issued.Get(key.Text(), func(string) (*issuedFinder, error) {
		return &issuedFinder{finder: fresh, stamp: cache.Stamp(r.t), size: cache.Len()}, nil
	})
	return issued.finder
}

func (h *pathHook) noteListed(entry string, entryFinder object.Value) {
	if issued, ok := h.issued.Peek(entry); ok && issued.finder == entryFinder {
		issued.listed = true
	}
}

// forgetDropped forgets the finder for entry if the cache has dropped it. Now and then it does so for all entries.
func (h *pathHook) forgetDropped(t *object.Thread, cache *object.Dict, entry string) {
	review := func(entry string, issued *issuedFinder) {
		switch {
		case cache.GetStr(t.NewStr(entry)) == issued.finder:
			issued.listed = true
		case issued.listed, !cache.HasStamp(issued.stamp) && cache.Len() <= issued.size:
			h.issued.Delete(entry)
		}
	}
	if issued, ok := h.issued.Peek(entry); ok {
		review(entry, issued)
	}
	if h.issued.Len() > 2*cache.Len()+16 {
		for entry, issued := range h.issued.All() {
			review(entry, issued)
		}
	}
}
