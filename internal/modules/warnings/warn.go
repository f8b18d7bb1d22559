package warnings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A warning is one call of warn_explicit.
type warning struct {
	message    object.Value // an instance of category, after normalize
	text       object.Value
	category   object.Value
	filename   *object.Str
	line       int
	module     object.Value // null to derive it from filename
	registry   object.Value // a dict, or None
	source     object.Value
	sourceLine string // shown only when the module warnings cannot do the showing
}

//py:function warn_explicit(message, category, filename, lineno, module=?, registry=None, module_globals=None, source=None)
//py:doc Issue a warning about a given line.
func warnExplicit(t *object.Thread, message, category object.Value, filename *object.Str, line int32, module, registry, globals, source object.Value) error {
	if !globals.IsNone() && !globals.IsA(object.DictType) {
		return t.TypeErrorf("module_globals must be a dict, not '%s'", globals.TypeName())
	}
	w := warning{message: message, category: category, filename: filename, line: int(line), module: module, registry: registry, source: source}
	if globals, ok := object.AsDict(globals); ok {
		var err error
		if w.sourceLine, err = sourceLine(t, globals, w.line); err != nil {
			return err
		}
	}
	return w.issue(t)
}

// sourceLine asks the loader of a module for one of its lines. It returns "" if there is no source.
func sourceLine(t *object.Thread, globals *object.Dict, line int) (string, error) {
	loader, err := t.CallImported("_frozen_importlib_external", names._bless_my_loader, globals.Value())
	name := globals.GetStr(names.__name__)
	if err != nil || name.IsNull() {
		return "", err
	}
	defer t.Release(t.Hold(loader, name))
	getSource, err := t.LookupAttr(loader, names.get_source)
	if err != nil || getSource.IsNull() {
		return "", err
	}
	source, err := t.Call(getSource, name)
	if err != nil || source.IsNone() {
		return "", err
	}
	lines, err := t.CallMethod(object.StrType.Value(), names.splitlines, source)
	if err != nil {
		return "", err
	}
	items, _ := lines.ExactItems()
	if line < 1 || line > len(items) {
		return "", t.Errorf(object.IndexError, "list index out of range")
	}
	return t.StrText(items[line-1])
}

//py:function warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=())
//py:doc Issue a warning, which the filters may ignore or turn into an exception.
func warn(t *object.Thread, message, category object.Value, level int, source object.Value, skipped *object.Tuple) error {
	category, err := categoryOf(t, message, category)
	if err != nil {
		return err
	}
	var prefixes []string
	for _, item := range skipped.Items {
		prefix, ok := object.AsStr(item)
		if !ok {
			return t.TypeErrorf("Found non-str '%s' in skip_file_prefixes.", item.TypeName())
		}
		prefixes, level = append(prefixes, prefix.Text()), max(level, 2)
	}
	w := warning{message: message, category: category, source: source}
	w.attributeTo(t, blamedFrame(t, level, prefixes))
	return w.issue(t)
}

func categoryOf(t *object.Thread, message, category object.Value) (object.Value, error) {
	switch isWarning, err := t.IsInstance(message, object.Warning.Value()); {
	case err != nil:
		return object.Null, err
	case isWarning:
		category = message.Type().Value()
	case category.IsNone():
		category = object.UserWarning.Value()
	}
	if ok, _ := t.IsSubclass(category, object.Warning.Value()); !ok {
		return object.Null, t.TypeErrorf("category must be a Warning subclass, not '%s'", category.TypeName())
	}
	return category, nil
}

func isImportMachinery(filename string) bool {
	return strings.Contains(filename, "importlib") && strings.Contains(filename, "_bootstrap")
}

// blamedFrame returns the frame at a stack level, or nil. Frames of the import system and of files
// with the given prefixes do not count, unless the warning comes from the import system.
func blamedFrame(t *object.Thread, level int, prefixes []string) *vm.Frame {
	frame := vm.CurrentFrame(t, 0)
	countAll := frame != nil && isImportMachinery(frame.Code().Filename.Text())
	for level > 1 && frame != nil {
		if frame = frame.Back(t); frame == nil {
			break
		}
		filename := frame.Code().Filename.Text()
		hidden := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(filename, prefix) })
		if countAll || !hidden && !isImportMachinery(filename) {
			level--
		}
	}
	return frame
}

func (w *warning) attributeTo(t *object.Thread, frame *vm.Frame) {
	globals := t.Interp.Sys.Dict(t)
	if frame == nil {
		w.filename = t.NewStr("<sys>")
	} else {
		globals, w.filename, w.line = frame.Globals(), frame.Code().Filename, frame.Line()
	}
	if w.registry = globals.GetStr(names.__warningregistry__); w.registry.IsNull() {
		w.registry = t.NewDict().Value()
		globals.SetStr(t, names.__warningregistry__, w.registry)
	}
	if w.module = globals.GetStr(names.__name__); w.module.IsNull() || !w.module.IsNone() && !w.module.IsA(object.StrType) {
		w.module = t.Text("<string>")
	}
}

func (w *warning) issue(t *object.Thread) (err error) {
	switch {
	case w.module.IsNone(): // its module has been torn down
		return nil
	case !w.registry.IsNone() && !w.registry.IsA(object.DictType):
		return t.TypeErrorf("'registry' must be a dict or None")
	case w.module.IsNull():
		w.module = t.Text(strings.TrimSuffix(cmp.Or(w.filename.Text(), "<unknown>"), ".py"))
	}
	defer t.Release(t.Hold(w.message, w.filename.Value(), w.module, w.registry))
	if err := w.normalize(t); err != nil {
		return err
	}
	t.Hold(w.message, w.text)
	if err := acquireLock(t); err != nil {
		return err
	}
	shown, err := w.passesFilters(t)
	if err = cmp.Or(err, releaseLock(t)); err != nil || !shown {
		return err
	}
	return w.show(t)
}

// normalize makes message an instance of category, and text its text.
func (w *warning) normalize(t *object.Thread) error {
	isWarning, err := t.IsInstance(w.message, object.Warning.Value())
	if err != nil {
		return err
	}
	if !isWarning {
		w.text = w.message
		w.message, err = t.Call(w.category, w.text)
		return err
	}
	text, err := t.Str(w.message)
	if err == nil {
		w.text, w.category = text.Value(), w.message.Type().Value()
	}
	return err
}

func (w *warning) show(t *object.Thread) error {
	module, err := t.Import("warnings")
	if object.Matches(err, object.ImportError) {
		return w.showPlainly(t)
	} else if err != nil {
		return err
	}
	t.Hold(module)
	show, err := t.LookupAttr(module, names._showwarnmsg)
	switch {
	case err != nil:
		return err
	case show.IsNull():
		return w.showPlainly(t)
	case !show.IsCallable():
		return t.TypeErrorf("warnings._showwarnmsg() must be set to a callable")
	}
	t.Hold(show)
	record, err := t.CallMethod(module, names.WarningMessage,
		w.message, w.category, w.filename.Value(), object.Int(w.line), object.None, object.None, w.source)
	if err == nil {
		_, err = t.Call(show, record)
	}
	return err
}

func (w *warning) showPlainly(t *object.Thread) error {
	text, err := t.StrText(w.text)
	if err != nil {
		return err
	}
	if w.sourceLine != "" {
		text += "\n" + strings.TrimLeft(w.sourceLine, " \t\f")
	}
	t.Interp.Reporter.WriteStderr(t, fmt.Sprintf("%s:%d: %s: %s\n", w.filename, w.line, w.message.Type().ShortName(), text))
	return nil
}
