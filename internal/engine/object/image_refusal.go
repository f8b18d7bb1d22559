package object

import (
	"fmt"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
)

// A Refusal says that an interpreter has an object that cannot be copied.
type Refusal struct {
	Path string // how the object is reached from a module; empty if it is not
	Type string
	What string
}

func (r *Refusal) Error() string { return "cannot copy " + r.What }

// refuse keeps the first refusal, whose path is the shortest. h is nil for a module's state.
func (f *freezer) refuse(h *Header, what string) {
	if f.refusal != nil {
		return
	}
	if f.refusal = (&Refusal{What: what}); h == nil {
		return
	}
	var chain []*Header
	for link := h; link != nil; link = f.referrers[link] {
		chain = append(chain, link)
	}
	slices.Reverse(chain)
	f.refusal.Type = h.typ.FullName()
	if chain[0] == &f.source.Interp.Modules.Header {
		f.refusal.Path = strings.TrimPrefix(pathAlong(chain), ".")
	}
}

// maxPathSteps keeps the message short for an object at the end of a long chain.
const maxPathSteps = 24

func pathAlong(chain []*Header) string {
	var steps []string
	isNamespace := true
	for i, to := range chain[1:] {
		from := chain[i].Value()
		if from.Is(DictType) || from.head.typ.native == DictType && !ownsAttribute(from, to) {
			steps = append(steps, stepInDict(Unchecked[Dict](from), to, isNamespace))
			isNamespace = false
		} else if isNamespace = isNamespaceOf(from, to); !isNamespace {
			steps = append(steps, stepFrom(from, to))
		}
	}
	if len(steps) > maxPathSteps {
		steps = slices.Replace(steps, maxPathSteps/2, len(steps)-maxPathSteps/2, "…")
	}
	return strings.Join(steps, "")
}

func ownsAttribute(v Value, h *Header) bool {
	return v.head.typ.HasAttrs() && slices.Contains(v.Attrs().firstSlots(v.head.typ.slotCount+v.Attrs().shape.slotCount()), h.Value())
}

func isNamespaceOf(v Value, h *Header) bool {
	if class, ok := AsType(v); ok && &class.dict.Header == h {
		return true
	}
	return v.head.typ.HasAttrs() && v.Attrs().shape.IsDict() && &v.AttrDict().Header == h
}

func stepInDict(d *Dict, to *Header, isNamespace bool) string {
	for key, value := range d.All() {
		switch name, isStr := AsStr(key); {
		case value.head != to:
		case isStr && isNamespace && (textops.IsName(name.text) || textops.IsName(strings.ReplaceAll(name.text, ".", ""))):
			return "." + name.text
		case isStr:
			return fmt.Sprintf("[%.60q]", name.text)
		case key.IsSmallInt():
			return fmt.Sprintf("[%d]", key.SmallInt())
		default:
			return fmt.Sprintf("[<%s>]", key.TypeName())
		}
	}
	return fmt.Sprintf(".<%s>", to.typ.ShortName())
}

// stepFrom names the class of what it cannot find a name for.
func stepFrom(v Value, to *Header) string {
	items, _ := v.ExactItems()
	if i := slices.Index(items, to.Value()); i >= 0 {
		return fmt.Sprintf("[%d]", i)
	}
	if typ := v.head.typ; ownsAttribute(v, to) {
		i := slices.Index(v.Attrs().firstSlots(typ.slotCount+v.Attrs().shape.slotCount()), to.Value())
		if i >= typ.slotCount {
			return "." + v.Attrs().shape.names[i-typ.slotCount].text
		}
		for i < typ.slotCount-len(typ.slotNames) {
			typ = typ.base
		}
		return "." + typ.slotNames[i-typ.slotCount+len(typ.slotNames)]
	}
	return fmt.Sprintf(".<%s>", to.typ.ShortName())
}
