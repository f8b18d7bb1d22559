package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A cursor steps through the input of a list, a tuple or a set.
type cursor struct {
	input    object.Value
	items    *[]object.Value // of a list or tuple
	iterator object.Value
	size     int // negative if it is not known
	index    int // of the next item
	held     object.Mark
	ahead    object.Value // an item that isLast took
	// blameShift is added to the place of a failed iteration. The compiled core counts those of a tuple from one.
	blameShift int
}

// open checks that v may stand for a collection of the class want. What it holds, its caller releases.
func (c *cursor) open(s *state, v object.Value, want *object.Type, isStrict bool, wrongType *failure.Kind) error {
	t := s.T
	switch {
	case s.Kind == input.Python && v.IsA(want):
	case s.Kind != input.Python:
		if !v.Is(object.ListType) {
			return failure.New(t, wrongType, v)
		} else if want != object.ListType {
			s.Floor(input.Strict)
		}
	case isStrict, v.IsA(object.StrType), v.IsA(object.BytesType), v.IsA(object.ByteArrayType), !v.IsIterable():
		return failure.New(t, wrongType, v)
	default:
		if isMapping, err := mappingClass.includes(t, v); err != nil {
			return err
		} else if isMapping {
			return failure.New(t, wrongType, v)
		}
		s.Floor(input.Lax)
	}
	c.input, c.size, c.held = v, -1, t.Hold(object.Null)
	if list, ok := object.AsList(v); ok {
		c.items, c.size = &list.Items, len(list.Items)
		return nil
	}
	if tuple, ok := object.AsTuple(v); ok {
		c.items, c.size = &tuple.Items, len(tuple.Items)
		return nil
	}
	iterator, err := t.Iter(v)
	if failure.IsOrdinary(err) {
		return failure.New(t, wrongType, v)
	} else if err != nil {
		return err
	}
	c.iterator = iterator
	t.Hold(object.Null, iterator) // the first is for the item ahead
	if set, ok := object.AsAnySet(v); ok {
		c.size = set.Len()
	}
	return nil
}

// next returns the next item, which it holds, or null.
func (c *cursor) next(t *object.Thread) (item object.Value, err error) {
	switch {
	case c.items != nil:
		if c.index >= len(*c.items) {
			return object.Null, nil
		}
		item = (*c.items)[c.index]
	case !c.ahead.IsNull():
		item, c.ahead = c.ahead, object.Null
	default:
		if item, err = c.pull(t); item.IsNull() {
			return item, err
		}
	}
	c.index++
	t.Rehold(c.held, item)
	return item, t.Poll()
}

func (c *cursor) pull(t *object.Thread) (object.Value, error) {
	item, err := t.Next(c.iterator)
	if err != nil {
		return object.Null, failure.At(t, failure.Caused(t, failure.IterationError, c.input, err), object.Int(c.index+c.blameShift))
	}
	return item, nil
}

// isLast reports whether no item follows the one in hand.
func (c *cursor) isLast(t *object.Thread) (_ bool, err error) {
	if c.items != nil {
		return c.index >= len(*c.items), nil
	}
	c.ahead, err = c.pull(t)
	t.Rehold(c.held+1, c.ahead)
	return c.ahead.IsNull(), err
}

// A collection has what the plans of lists, tuples, sets and dicts share.
type collection struct {
	lengths
	noun                string
	isStrict, failsFast bool
}

func collectionOf(noun string, d, config schema.Dict) collection {
	return collection{lengthsOf(d), noun, isStrict(d, config), d.Flag(names.fail_fast).Or(false)}
}

// tooLong takes a negative size for one that is not known.
func (c *collection) tooLong(t *object.Thread, v object.Value, most, size int) error {
	actual := object.None
	if size >= 0 {
		actual = object.Int(size)
	}
	return failure.New(t, failure.TooLong, v, t.Text(c.noun), object.Int(most), actual)
}

func (c *collection) checkSize(t *object.Thread, v object.Value, size int) error {
	switch {
	case size < c.least:
		return failure.New(t, failure.TooShort, v, t.Text(c.noun), object.Int(c.least), object.Int(size))
	case c.exceededBy(size):
		return c.tooLong(t, v, c.most, size)
	}
	return nil
}

// validatePart validates an item of input that may be cut short. Only the last can be, and its errors are dropped.
func (s *state) validatePart(n node, item object.Value, from *cursor) (_ object.Value, isCut bool, err error) {
	partial := s.partial
	if isCut, err = from.isLast(s.T); err != nil {
		return object.Null, false, err
	} else if !isCut {
		s.partial = jsonparse.PartialOff
	}
	item, err = n.validate(s, item)
	s.partial = partial
	return item, isCut, err
}

type listNode struct {
	label label // empty while it waits for a definition
	collection
	item      node
	plainType *object.Type
}

func (c *compiler) list(d, config schema.Dict) node {
	n := &listNode{item: c.orAny(d, names.items_schema, config), collection: collectionOf("List", d, config)}
	if n.plainType = plainTypeOf(n.item); n.item.name() == unknownName {
		c.unnamed = append(c.unnamed, n)
	} else {
		n.label = c.label(n.name())
	}
	return n
}

func (n *listNode) name() string {
	if n.label != "" {
		return string(n.label)
	}
	return "list[" + n.item.name() + "]"
}

func (n *listNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	errs := failure.Collect(t)
	defer errs.Close()
	var from cursor
	if err := from.open(s, v, object.ListType, s.IsStrict(n.isStrict), failure.ListType); err != nil {
		return object.Null, err
	}
	if err := t.ReserveItems(max(from.size, 0), object.ValueSize); err != nil {
		return object.Null, err
	}
	list := t.MakeList(max(from.size, 0))
	list.Items = list.Items[:0]
	t.Hold(list.Value())
	if n.copiesPlainItems(list, from.items) {
		return list.Value(), cmp.Or(n.checkSize(t, v, len(list.Items)), t.Poll())
	}
	for count, takesAny := 0, isAny(n.item); ; {
		item, err := from.next(t)
		if err != nil {
			return object.Null, err
		} else if item.IsNull() {
			break
		}
		isCut := false
		switch {
		case takesAny && !s.mayRetry:
		case takesAny: // which leaves the match exact
			item, err = s.exposed(item)
		case s.partial == jsonparse.PartialOff:
			item, err = n.item.validate(s, item)
		default:
			item, isCut, err = s.validatePart(n.item, item, &from)
		}
		if err != nil && err == failure.ErrOmit {
			continue
		}
		if count++; n.exceededBy(count) && (err == nil || failure.Is(err)) {
			return object.Null, n.tooLong(t, v, n.most, from.size)
		}
		if err == nil {
			err = list.Push(t, item)
		} else if isCut && failure.Is(err) {
			break
		} else if err = errs.Add(err, object.Int(from.index-1)); err == nil && n.failsFast {
			break
		}
		if err != nil {
			return object.Null, err
		}
	}
	if errs.Failed() {
		return object.Null, errs.Err()
	}
	return list.Value(), n.checkSize(t, v, len(list.Items))
}

// copiesPlainItems fills list at once, if all the items have just the type that the schema wants.
func (n *listNode) copiesPlainItems(list *object.List, items *[]object.Value) bool {
	if n.plainType == nil || items == nil || slices.ContainsFunc(*items, func(v object.Value) bool { return !v.Is(n.plainType) }) {
		return false
	}
	list.Items = append(list.Items, *items...)
	return true
}

// plainTypeOf returns the type whose instances n accepts as they are, and as exact matches, or nil.
func plainTypeOf(n node) *object.Type {
	switch n := n.(type) {
	case *intNode:
		if n.bounds == nil {
			return object.IntType
		}
	case *floatNode:
		if n.bounds == nil && n.allowsInfNaN {
			return object.FloatType
		}
	}
	return nil
}

type setNode struct {
	label
	collection
	item     node
	isFrozen bool
}

func (c *compiler) set(typ string, d, config schema.Dict) node {
	item := c.orAny(d, names.items_schema, config)
	return &setNode{c.generic(typ, item.name()), collectionOf(strings.ToUpper(typ[:1])+typ[1:], d, config), item, typ == "frozenset"}
}

func (n *setNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	errs := failure.Collect(t)
	defer errs.Close()
	var set *object.Set
	wrongType := failure.SetType
	if n.isFrozen {
		set, wrongType = &t.NewFrozenSet().Set, failure.FrozenSetType
	} else {
		set = t.NewSmallSet()
	}
	if s.IsJSONKey() { // the compiled core does not tell the two apart here
		wrongType = failure.SetType
	}
	held := t.Hold(object.Null, set.Value())
	var from cursor
	if err := from.open(s, v, set.Type(), s.IsStrict(n.isStrict), wrongType); err != nil {
		return object.Null, err
	}
	for !n.failsFast || !errs.Failed() {
		item, err := from.next(t)
		if err != nil {
			return object.Null, err
		} else if item.IsNull() {
			break
		}
		var result object.Value
		isCut := false
		if s.partial == jsonparse.PartialOff {
			result, err = n.item.validate(s, item)
		} else {
			result, isCut, err = s.validatePart(n.item, item, &from)
		}
		if err == nil {
			t.Rehold(held, result)
			if err = set.Add(t, result); object.Matches(err, object.TypeError) {
				err = failure.New(t, failure.SetItemNotHashable, item)
			} else if n.exceededBy(set.Len()) {
				return object.Null, n.tooLong(t, v, n.most, -1)
			}
		}
		if err == nil || err == failure.ErrOmit || isCut && failure.Is(err) {
			continue
		}
		if err = errs.Add(err, object.Int(from.index-1)); err != nil {
			return object.Null, err
		}
	}
	if errs.Failed() {
		return object.Null, errs.Err()
	}
	return set.Value(), n.checkSize(t, v, set.Len())
}
