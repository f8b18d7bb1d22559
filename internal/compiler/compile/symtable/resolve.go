package symtable

import (
	"maps"
	"slices"
)

// nameSet holds the names that a scope needs from those around it.
type nameSet map[string]struct{}

func (set *nameSet) add(name string) {
	if *set == nil {
		*set = nameSet{}
	}
	(*set)[name] = struct{}{}
}

// take removes name, and reports whether it was there.
func (set nameSet) take(name string) bool {
	_, ok := set[name]
	delete(set, name)
	return ok
}

// resolve sets the binding of each symbol in s and the scopes inside it, and returns the free names.
// class is the class whose namespace s can see, if any.
func resolve(s, class *Scope) (free nameSet) {
	for i := range s.Symbols {
		sym := &s.Symbols[i]
		if sym.Binding = s.bindingOf(sym, class); sym.Binding == Free {
			free.add(sym.Name)
		}
	}
	if s.Kind == Class {
		class = s
	}
	captured := s.resolveChildren(class)
	s.provideCells(captured)
	for _, name := range slices.Sorted(maps.Keys(captured)) {
		free.add(name)
		if sym := s.Find(name); sym == nil {
			s.Ensure(name).Binding = Free
		} else if s.Kind == Class || s.SeesClass {
			sym.Flags |= DefFreeClass
		}
	}
	return free
}

func (s *Scope) bindingOf(sym *Symbol, class *Scope) Binding {
	switch {
	case sym.Flags&DefGlobal != 0:
		if sym.Flags&DefNonlocal != 0 {
			s.failAtDirective("name '%s' is nonlocal and global", sym.Name)
		}
		return GlobalExplicit
	case sym.Flags&DefNonlocal != 0:
		s.checkNonlocal(sym.Name)
		return Free
	case sym.Flags&DefBound != 0:
		return Local
	}
	if class != nil {
		// What the class binds is looked up in its namespace and then in globals, never in a function.
		if flags := class.Lookup(sym.Name).Flags; flags&DefGlobal != 0 {
			return GlobalExplicit
		} else if flags&DefBound != 0 && flags&DefNonlocal == 0 {
			return GlobalImplicit
		}
	}
	if s.canCapture(sym.Name) {
		return Free
	}
	return GlobalImplicit
}

// canCapture reports whether a scope around s has a variable of this name that s can share.
func (s *Scope) canCapture(name string) bool {
	for outer := s.parent; outer != nil && outer.Kind != Module; outer = outer.parent {
		if outer.Kind == Class {
			if IsClassCell(name) {
				return true
			}
		} else if sym := outer.Find(name); sym != nil && !sym.adopted {
			if sym.Flags&(DefGlobal|DefBound) != 0 {
				return sym.Flags&DefGlobal == 0
			}
		}
	}
	return false
}

func (s *Scope) checkNonlocal(name string) {
	if s.Kind == Module {
		s.failAtDirective("nonlocal declaration not allowed at module level%.0s", name)
	}
	if !s.canCapture(name) {
		s.failAtDirective("no binding for nonlocal '%s' found", name)
	}
	for outer := s.parent; outer != nil; outer = outer.parent {
		if sym := outer.Lookup(name); sym.Binding == Local && !sym.adopted {
			if sym.Flags&DefTypeParam != 0 {
				s.failAtDirective("nonlocal binding not allowed for type parameter '%s'", name)
			}
			return
		}
	}
}

func (s *Scope) failAtDirective(format, name string) {
	pos := s.Pos
	if i := slices.IndexFunc(s.directives, func(d directive) bool { return d.name == name }); i >= 0 {
		pos = s.directives[i].pos
	}
	fail(pos, format, name)
}

// resolveChildren returns the names that the scopes inside s capture.
func (s *Scope) resolveChildren(class *Scope) (captured nameSet) {
	var children []*Scope
	for _, child := range s.Children {
		var visible *Scope
		if child.SeesClass {
			visible = class
		}
		free := resolve(child, visible)
		if child.Inlined = child.comprehension != "" && !child.Generator && !s.SeesClass; child.Inlined {
			s.adopt(child, free)
			children = append(children, child.Children...)
		} else {
			children = append(children, child)
		}
		for name := range free {
			captured.add(name)
		}
	}
	s.Children = children
	return captured
}

// adopt gives s the symbols of a comprehension that is inlined in it, and removes from the
// comprehension's free names those that need no cell as a result.
func (s *Scope) adopt(comp *Scope, free nameSet) {
	for i := range comp.Symbols {
		sym := &comp.Symbols[i]
		if sym.Flags&DefParam != 0 {
			continue
		}
		if sym.Binding == Free && s.Kind == Class && IsClassCell(sym.Name) {
			sym.Binding = GlobalImplicit // a class body cannot see its own cells
			if !comp.childCaptures(sym.Name) {
				delete(free, sym.Name)
			}
		}
		own := s.Find(sym.Name)
		if own == nil {
			own = s.Ensure(sym.Name)
			*own = *sym
			own.adopted = true
		} else if own.Flags&DefBound != 0 && s.Kind != Class && !comp.childCaptures(sym.Name) {
			delete(free, sym.Name)
		}
		if sym.Binding == Cell || sym.Flags&DefCompCell != 0 {
			own.Flags |= DefCompCell
		}
	}
}

func (s *Scope) childCaptures(name string) bool {
	return slices.ContainsFunc(s.Children, func(child *Scope) bool { return child.Lookup(name).Binding == Free })
}

// provideCells makes cells for the captured names that s owns, and removes them from the set.
func (s *Scope) provideCells(captured nameSet) {
	switch s.Kind {
	case Module:
		clear(captured)
	case Class:
		s.NeedsClassCell = captured.take(ClassCell)
		s.NeedsClassDict = captured.take(ClassDictCell) || s.NeedsClassDict
		s.HasConditionalAnnotations = captured.take(ConditionalAnnotations) || s.HasConditionalAnnotations
	default:
		for i := range s.Symbols {
			if sym := &s.Symbols[i]; sym.Binding == Local && (captured.take(sym.Name) || sym.Flags&DefCompCell != 0) {
				sym.Binding = Cell
			}
		}
	}
}
