package validate

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type tupleNode struct {
	label
	collection
	items    []node
	variadic int // the index of the item that repeats, or -1
	// isAlwaysLax says that any iterable will do, even if its items are validated strictly.
	isAlwaysLax bool
}

func (c *compiler) tuple(d, config schema.Dict) node {
	n := &tupleNode{items: c.each(d.Need(names.items_schema).List(names.items_schema), config)}
	n.collection, n.variadic = collectionOf("Tuple", d, config), d.Size(names.variadic_item_index)
	parts := namesOf(n.items)
	if n.variadic >= len(parts) {
		c.Failf("`variadic_item_index` is out of range")
	} else if n.variadic >= 0 {
		parts = slices.Insert(parts, n.variadic+1, "...")
	}
	n.label = c.generic("tuple", strings.Join(parts, ", "))
	return n
}

// A tupleRun is the validation of one tuple.
type tupleRun struct {
	*tupleNode
	s      *state
	from   cursor
	errs   failure.Collector
	output *object.List
}

func (n *tupleNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	r := tupleRun{tupleNode: n, s: s, from: cursor{blameShift: 1}, errs: failure.Collect(t)}
	defer r.errs.Close()
	if err := r.from.open(s, v, object.TupleType, !n.isAlwaysLax && s.IsStrict(n.isStrict), failure.TupleType); err != nil {
		return object.Null, err
	}
	r.output = t.MakeList(max(r.from.size, 0))
	r.output.Items = r.output.Items[:0]
	t.Hold(r.output.Value())
	s.partial = jsonparse.PartialOff
	if err := r.run(); err != nil {
		return object.Null, err
	}
	if size := len(r.output.Items); size < n.least {
		if err := r.errs.Add(n.checkSize(t, v, size)); err != nil {
			return object.Null, err
		}
	}
	if r.errs.Failed() {
		return object.Null, r.errs.Err()
	}
	return t.Pack(r.output.Items...), nil
}

func (r *tupleRun) isOver() bool { return r.failsFast && r.errs.Failed() }

func (r *tupleRun) run() error {
	t, head := r.s.T, r.items
	if r.variadic >= 0 {
		head = head[:r.variadic]
	}
	for i, n := range head {
		item, err := r.from.next(t)
		if err == nil {
			err = r.take(n, item, i)
		}
		if err != nil || r.isOver() {
			return err
		}
	}
	if r.variadic >= 0 {
		return r.runRest()
	}
	item, err := r.from.next(t)
	if err == nil && !item.IsNull() {
		err = r.tooLong(t, r.from.input, len(head), r.from.size)
	}
	return err
}

// runRest gives the repeated validator each item that has enough behind it for the validators that follow.
func (r *tupleRun) runRest() error {
	t, tail := r.s.T, r.items[r.variadic+1:]
	var waiting []object.Value
	queue := t.Hold()
	for range tail {
		t.Hold(object.Null)
	}
	for !r.isOver() {
		item, err := r.from.next(t)
		if err != nil {
			return err
		} else if item.IsNull() {
			break
		}
		if len(tail) > 0 {
			t.Rehold(queue+object.Mark(r.from.index%len(tail)), item)
			if waiting = append(waiting, item); len(waiting) <= len(tail) {
				continue
			}
			item, waiting = waiting[0], waiting[1:]
		}
		if err := r.take(r.items[r.variadic], item, r.from.index-1-len(tail)); err != nil {
			return err
		}
	}
	first := max(r.from.index-len(waiting)-1, r.variadic) // the compiled core counts on from the last repeated item itself
	for i := 0; i < len(tail) && !r.isOver(); i++ {
		item := object.Null
		if i < len(waiting) {
			item = waiting[i]
		}
		if err := r.take(tail[i], item, first+i); err != nil {
			return err
		}
	}
	return nil
}

// take validates one item, which is null if the input has run out.
func (r *tupleRun) take(n node, item object.Value, index int) (err error) {
	t := r.s.T
	if !item.IsNull() {
		item, err = r.s.validateHeld(n, item)
	} else if item, err = r.s.defaultOf(n); err != nil {
		return failure.At(t, err, object.Int(index))
	} else if item.IsNull() {
		err = failure.New(t, failure.Missing, r.from.input)
	} else {
		return r.output.Push(t, item)
	}
	switch {
	case err == nil && r.exceededBy(len(r.output.Items)+1):
		return r.tooLong(t, r.from.input, r.most, r.from.size)
	case err == nil:
		return r.output.Push(t, item)
	case err == failure.ErrOmit:
		return nil
	}
	return r.errs.Add(err, object.Int(index))
}
