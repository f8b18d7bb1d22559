package serialize

import (
	"slices"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type union struct {
	named
	choices    []node
	retriesLax bool // some choice takes more under the lax check
}

func (n *union) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	result, err := n.try(r, n.choices, v, f)
	return r.chosen(result, err, v, f)
}

// chosen outputs the result of try. If no choice took v, that is inferred.
func (r *run) chosen(result object.Value, err error, v object.Value, f filter) (object.Value, error) {
	switch {
	case err != nil:
		return object.Null, err
	case result.IsNull():
		return r.infer(v, f)
	case r.output == asText:
		return r.infer(result, filter{})
	}
	return result, nil
}

// try returns the object that the first fitting choice makes of v. If none fits, the outermost union warns and returns null.
func (n *union) try(r *run, choices []node, v object.Value, f filter) (object.Value, error) {
	var few [4]error
	refusals := few[:0]
	first, triesAgain := strictCheck, n.retriesLax && r.check != strictCheck
	if r.check == laxCheck && !r.is212 { // an outer union has made the strict attempt
		first, triesAgain = laxCheck, false
	}
	for _, choice := range choices {
		result, err := r.attempt(first, choice, v, f)
		if err == nil || isFatal(err) {
			return result, err
		}
		r.t.HoldError(err)
		refusals = append(refusals, err)
	}
	if triesAgain {
		for _, choice := range choices {
			if result, err := r.attempt(laxCheck, choice, v, f); err == nil || isFatal(err) {
				return result, err
			}
		}
	}
	return object.Null, r.refuse(refusals)
}

// attempt applies n under a check. It writes no text, so a failure leaves nothing to undo.
func (r *run) attempt(c check, n node, v object.Value, f filter) (object.Value, error) {
	outer, o := r.check, r.output
	if o == asText {
		o = r.objects
	}
	r.check = c
	result, err := r.as(o, n, v, f)
	r.check = outer
	return result, err
}

// refuse reports why each choice of a union failed.
func (r *run) refuse(refusals []error) error {
	if len(refusals) == 1 && r.check != unchecked {
		return refusals[0]
	}
	var lines []byte
	for _, refusal := range refusals {
		if e := unexpectedIn(refusal); e != nil && r.check == unchecked {
			r.warn(e)
			continue
		}
		line, err := describe(r.t, refusal)
		if err != nil {
			return err
		}
		if r.check == unchecked {
			r.warn(r.unexpected(line))
		} else if lines, err = r.t.AppendText(lines, "\n"+line); err != nil {
			return err
		}
	}
	if lines == nil {
		return nil
	}
	return &r.unexpected(string(lines[1:])).Exception
}

type taggedUnion struct {
	union
	tags     schema.Ref     // a dict from each tag, or in 2.12 from its str, to the index of a choice
	function schema.Ref     // finds the tag of a value
	paths    [][]schema.Ref // or else the first of these that leads somewhere does
}

func (n *taggedUnion) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	tag, index, err := n.find(r, v)
	if err != nil && (isFatal(err) || !tag.IsNull()) {
		return object.Null, err
	}
	choices := n.choices
	switch {
	case index >= 0 && r.is212:
		result, err := r.attempt(strictCheck, choices[index], v, f)
		if err != nil && !isFatal(err) && n.retriesLax {
			result, err = r.attempt(laxCheck, choices[index], v, f)
		}
		if err == nil || isFatal(err) {
			return r.chosen(result, err, v, f)
		}
	case index >= 0:
		choices = choices[index : index+1]
	case r.check == unchecked && (tag.IsNull() || !r.is212):
		e := r.unexpected("Defaulting to left to right union serialization - failed to get discriminator value for tagged union serialization")
		e.input = v
		r.warn(e)
	}
	result, err := n.try(r, choices, v, f)
	return r.chosen(result, err, v, f)
}

// find returns the tag of v, or null, and the index of its choice, or -1.
func (n *taggedUnion) find(r *run, v object.Value) (tag object.Value, index int, err error) {
	if n.function != 0 {
		tag, err = r.t.Call(r.table.At(n.function), v)
	}
	for _, path := range n.paths {
		if tag, err = r.follow(path, v); err != nil || !tag.IsNull() {
			break
		}
	}
	if err != nil || tag.IsNull() {
		return object.Null, -1, err
	}
	r.t.Hold(tag)
	key, err := tagKey(r.t, tag, r.is212)
	if err != nil {
		return tag, -1, err
	}
	r.t.Hold(key)
	found, err := object.Unchecked[object.Dict](r.table.At(n.tags)).Get(r.t, key)
	if err != nil || found.IsNull() {
		return tag, -1, err
	}
	return tag, int(found.SmallInt()), nil
}

func tagKey(t *object.Thread, tag object.Value, is212 bool) (object.Value, error) {
	if !is212 {
		_, err := t.Hash(tag) // a dict would word the error as its own
		return tag, err
	}
	s, err := t.Str(tag)
	if err != nil {
		return object.Null, err
	}
	return s.Value(), nil
}

// follow returns what a path of keys, attributes and indices leads to from v, or null.
func (r *run) follow(path []schema.Ref, v object.Value) (_ object.Value, err error) {
	for _, ref := range path {
		r.t.Hold(v)
		step := r.table.At(ref)
		name, isName := object.AsStr(step)
		if d, ok := object.AsDict(v); ok {
			v, err = d.Get(r.t, step)
		} else if isName {
			v, err = r.t.LookupAttr(v, name)
		} else if v.IsA(object.StrType) {
			return object.Null, nil
		} else if v, err = r.t.GetItem(v, step); err != nil && !isFatal(err) {
			return object.Null, nil
		}
		if err != nil || v.IsNull() {
			return object.Null, err
		}
	}
	return v, nil
}

// hasLaxForm reports whether n takes values under the lax check that it refuses under the strict one.
func hasLaxForm(n node, seen map[*definition]bool) bool {
	anyOf := func(nodes ...node) bool {
		return slices.ContainsFunc(nodes, func(n node) bool { return hasLaxForm(n, seen) })
	}
	switch n := n.(type) {
	case *model, *dataclass, *tuple:
		return true
	case *scalar:
		return n.kind == intKind
	case *prebuilt:
		return n.hasLaxForm
	case *polymorphic:
		return anyOf(n.inner)
	case *nullable:
		return anyOf(n.inner)
	case *withDefault:
		return anyOf(n.inner)
	case *list:
		return anyOf(n.item)
	case *enum:
		return anyOf(n.value)
	case *union:
		return anyOf(n.choices...)
	case *taggedUnion:
		return anyOf(n.choices...)
	case *function:
		return anyOf(n.inner, n.result)
	case *definition:
		isNew := !seen[n]
		seen[n] = true
		return isNew && anyOf(n.inner)
	}
	return false
}
