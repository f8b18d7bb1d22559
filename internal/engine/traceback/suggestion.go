package traceback

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/suggest"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// maxCandidates is where package suggest gives up.
const maxCandidates = 750

// suggest adds what the name in an exception may have been meant to be.
func (c *capturer) suggest(exc *object.Exception, e *Exception) {
	if fault, ok := object.AsNameErrorObject(exc.Value()); ok {
		if wrong, ok := c.wrongName(fault.Name); ok {
			e.suggestion = c.suggestVariable(wrong, c.innermostFrame(exc))
		}
	} else if fault, ok := object.AsAttributeErrorObject(exc.Value()); ok {
		if wrong, ok := c.wrongName(fault.Name); ok {
			owner := fault.Object.Or(object.None)
			c.t.Hold(owner)
			c.suggestAttribute(e, wrong, owner, c.selfOf(c.innermostFrame(exc)) == owner)
		}
	} else if fault, ok := object.AsImportErrorObject(exc.Value()); ok {
		module, isNamed := object.AsStr(fault.Name.Or(object.None))
		if wrong, ok := c.wrongName(fault.NameFrom); ok && isNamed {
			if owner := c.t.Interp.Modules.GetStr(module); !owner.IsAbsent() {
				c.t.Hold(owner)
				c.suggestAttribute(e, wrong, owner, false)
			}
		}
	}
}

// wrongName returns the name for which to find a suggestion, if there is one and time is left.
func (c *capturer) wrongName(v object.Value) (*object.Str, bool) {
	wrong, ok := object.AsStr(v.Or(object.None))
	if !ok || len(wrong.Text()) > shortText {
		return nil, false
	}
	c.t.Hold(v)
	c.startTimer()
	return wrong, c.t.Sched.Err() == nil
}

// innermostFrame returns nil for an exception that was never raised.
func (c *capturer) innermostFrame(exc *object.Exception) *vm.Frame {
	tb := vm.TracebackOf(exc)
	if tb == nil {
		return nil
	}
	for tb.Next != nil {
		tb = tb.Next
	}
	c.t.Hold(tb.Value())
	return tb.Frame
}

func (c *capturer) localsOf(f *vm.Frame) object.Value {
	locals, err := f.Locals(c.t)
	if err != nil {
		return object.None
	}
	c.t.Hold(locals)
	return locals
}

// selfOf returns the variable self of a frame, which may be nil, or else null.
func (c *capturer) selfOf(f *vm.Frame) object.Value {
	if f == nil {
		return object.Null
	}
	self, _ := c.t.LookupItem(c.localsOf(f), names.self.Value())
	c.t.Hold(self.Or(object.None))
	return self
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return ". Did you mean: '" + name + "'?"
}

func (c *capturer) suggestVariable(wrong *object.Str, f *vm.Frame) string {
	suggestion := didYouMean(c.closestVariable(wrong, f))
	library, _ := c.t.LookupAttr(c.t.Interp.Sys.Value(), names.stdlib_module_names)
	c.t.Hold(library.Or(object.None))
	switch isModule, _ := c.t.Contains(library.Or(object.EmptyTuple.Value()), wrong.Value()); {
	case !isModule:
		return suggestion
	case suggestion == "":
		return ". Did you forget to import '" + wrong.Text() + "'?"
	}
	return suggestion + " Or did you forget to import '" + wrong.Text() + "'?"
}

func (c *capturer) closestVariable(wrong *object.Str, f *vm.Frame) string {
	if f == nil {
		return ""
	}
	if self := c.selfOf(f); !self.IsNull() {
		if attribute, _ := c.t.LookupAttr(self, wrong); !attribute.IsNull() {
			return "self." + wrong.Text()
		}
	}
	builtins, _ := c.t.GetAttr(f.Value(), names.f_builtins)
	c.t.Hold(builtins.Or(object.None))
	return suggest.Closest(wrong.Text(), slices.Concat(
		c.namesIn(c.localsOf(f), true), c.namesIn(f.Globals().Value(), true), c.namesIn(builtins.Or(object.None), true)))
}

func (c *capturer) suggestAttribute(e *Exception, wrong *object.Str, owner object.Value, isOwn bool) {
	if listing, _ := c.t.CallSpecial(owner, names.__dir__); !listing.IsNull() {
		candidates := c.namesIn(listing, isOwn || strings.HasPrefix(wrong.Text(), "_"))
		slices.Sort(candidates)
		e.suggestion = didYouMean(suggest.Closest(wrong.Text(), candidates))
	}
	if e.suggestion == "" && isNamespacePackage(owner) {
		e.notes = append(e.notes, `The package has no __init__.py. If it is embedded in a Go program, its go:embed pattern needs the prefix "all:".`)
	}
}

func isNamespacePackage(v object.Value) bool {
	m, ok := object.AsModule(v)
	return ok && m.Get(names.__path__).Or(object.None).Type().ShortName() == "_NamespacePath"
}

// namesIn returns the strings that an iterable gives, or enough of them.
func (c *capturer) namesIn(iterable object.Value, withPrivate bool) (found []string) {
	for item, err := range c.t.Items(iterable) {
		if err != nil || c.t.Poll() != nil || len(found) == maxCandidates {
			break
		}
		if s, ok := object.AsStr(item); ok && len(s.Text()) <= shortText && (withPrivate || !strings.HasPrefix(s.Text(), "_")) {
			found = append(found, s.Text())
		}
	}
	return found
}
