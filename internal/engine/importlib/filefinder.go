package importlib

import (
	"runtime"
	"slices"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
)

// A directory is the native part of a FileFinder, which keeps it as an attribute.
//
//py:type _frozen_importlib_external._Directory
type directory struct {
	object.Header
	finder   *finder.FileFinder `walk:"more" copy:"reset"`
	suffixes []finder.Suffix    `walk:"shared" copy:"reset"` // the finder's size covers them
}

func (d *directory) walkMore(w *object.Walker) {
	if d.finder != nil {
		w.Charge(d.finder.Size())
	}
}

// directoryIn returns the native finder that self has made, if any. One from a template had another's files, and is gone.
func (r *run) directoryIn(self object.Value) (*directory, bool) {
	d, ok := asDirectory(r.optional(self, names._directory))
	return d, ok && d.finder != nil
}

// reduce makes None the copy of a directory, so that a copied or unpickled FileFinder lists afresh.
//
//py:method __reduce__()
func (*directory) reduce(t *object.Thread) object.Value {
	return t.Pack(object.None.Type().Value(), t.Pack())
}

//py:function fileFinder.__init__(self, path, *loader_details)
func initFileFinder(t *object.Thread, self, path object.Value, details []object.Value) error {
	r := begin(t)
	var dir string
	if !r.isTrue(path) || r.path(path) == "." {
		dir = r.workingDir()
	} else {
		dir = r.absolute(r.path(path))
	}
	var loaders []object.Value
	for _, detail := range details {
		class := r.item(detail, object.Int(0))
		for suffix := range r.each(r.item(detail, object.Int(1))) {
			if !hasEnding(suffix, WasmSuffix) || !r.isWasmDataIn(dir) {
				loaders = append(loaders, r.keep(t.Pack(suffix, class), nil))
			}
		}
	}
	r.set(self, names._loaders, r.list(loaders...))
	r.set(self, names.path, r.str(dir))
	return r.finish()
}

//py:function fileFinder.__repr__(self)
func fileFinderRepr(t *object.Thread, self object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.str(r.format("FileFinder(%s)", r.attr(self, names.path))))
}

//py:function fileFinder.invalidate_caches(self)
func invalidateFileFinder(t *object.Thread, self object.Value) error {
	r := begin(t)
	if d, ok := r.directoryIn(self); ok {
		d.finder.Invalidate()
	}
	return r.finish()
}

//py:function fileFinderGetter._path_mtime(self)
func listingTime(t *object.Thread, self object.Value) (object.Value, error) {
	r := begin(t)
	if d, ok := r.directoryIn(self); ok {
		if modTime, isListed := d.finder.Listed(); isListed {
			return r.end(object.Float(float64(modTime.Unix()) + float64(modTime.Nanosecond())*1e-9))
		}
	}
	return r.end(object.Int(-1))
}

// setListingTime drops the listing, which is what scripts that set the time are after.
//
//py:function fileFinderSetter._path_mtime(self, mtime)
func setListingTime(t *object.Thread, self, _ object.Value) error {
	return invalidateFileFinder(t, self)
}

//py:function fileFinder.find_spec(self, fullname, target=None)
func findInDirectory(t *object.Thread, self object.Value, name *object.Str, target object.Value) (object.Value, error) {
	r := begin(t)
	suffixes, classes := r.suffixTable(self)
	search := r.directoryOf(self, suffixes)
	osName, isValid := wtf8.ToOS(name.Text())
	if r.failed() || !isValid {
		return r.end(object.None)
	}
	var found *finder.Spec
	var err error
	collector.FlushDropped(t)
	before := search.Size()
	err = collector.RetryIfShort(t, func() error {
		found, err = filesys.Await(&t.Interp.Host.Files, t.Sched, func() (*finder.Spec, error) { return search.Find(osName) })
		return err
	})
	if err != nil {
		search.Invalidate() // so that the next search does not wait for a listing that has stalled
	}
	t.Charge(max(search.Size()-before, 0))
	if !r.check(t.OSError(err, r.attr(self, names.path))) || found == nil {
		return r.end(object.None)
	}
	locations := object.None
	if found.Locations != nil {
		found.Locations[0] = wtf8.FromOS(found.Locations[0])
		locations = r.list(r.str(found.Locations[0]))
	}
	if found.Kind == finder.Namespace {
		r.verbose(1, "possible namespace for %s", found.Locations[0])
		return r.end(r.portionsSpec(name.Value(), found))
	}
	class := classes[slices.IndexFunc(suffixes, func(s finder.Suffix) bool { return s.Text == found.Suffix })]
	return r.end(r.method(self, names._get_spec, class, name.Value(), t.FSDecode(found.Origin), locations, target))
}

//py:function fileFinder._get_spec(self, loader_class, fullname, path, smsl, target)
func specForFile(t *object.Thread, _, class, name, path, locations, _ object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.specFromFile(name, path, r.call(class, name, path), locations))
}

// suffixTable reads a finder's _loaders, which import hooks are known to edit.
func (r *run) suffixTable(self object.Value) (suffixes []finder.Suffix, classes []object.Value) {
	for pair := range r.each(r.attr(self, names._loaders)) {
		suffix, class := finder.Suffix{Text: r.text(r.item(pair, object.Int(0)))}, r.item(pair, object.Int(1))
		if class == r.classes().extensionLoader {
			suffix.Kind = finder.Extension
			if suffix.Text == WasmSuffix && r.sys.shared.runWasm != nil {
				suffix.Kind = finder.Wasm
			}
		}
		suffixes, classes = append(suffixes, suffix), append(classes, class)
	}
	return suffixes, classes
}

// directoryOf returns the native finder for the present path and suffixes of self.
func (r *run) directoryOf(self object.Value, suffixes []finder.Suffix) *finder.FileFinder {
	dir := r.osPath(r.attr(self, names.path))
	d, ok := r.directoryIn(self)
	if !ok || d.finder.Dir() != dir || !slices.Equal(d.suffixes, suffixes) {
		options := finder.Options{Suffixes: append([]finder.Suffix{}, suffixes...), FoldCase: foldsCase(r.t), Listings: r.sys.shared.listings}
		d = &directory{r.t.Header(directoryType), finder.NewFileFinder(r.files(), dir, options), suffixes}
		r.t.Charge(d.finder.Size())
		r.set(self, names._directory, d.Value())
	}
	return d.finder
}

//py:function external._relax_case()
func foldsCase(t *object.Thread) bool {
	if runtime.GOOS != "darwin" || t.Interp.Options.IgnoreEnvironment {
		return false
	}
	_, isSet := t.Interp.Host.Env.Get("PYTHONCASEOK")
	return isSet
}
