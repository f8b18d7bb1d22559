package serialize

import (
	"cmp"
	"slices"
	"sync"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A node serializes the values of one schema. Its result is null while the output is JSON text.
// Only [run.exactly] calls it, which holds v and afterwards releases whatever the node has held.
type node interface {
	serialize(r *run, v object.Value, f filter) (object.Value, error)
	// label is the name of the schema in messages.
	label() string
}

// named gives a node its label.
type named string

func (n named) label() string { return string(n) }

// An output is what a run makes of a value.
type output uint8

const (
	asPython   output = iota // objects of any class
	asJSONable               // objects that have a form in JSON
	asText                   // JSON, appended to the run's text
	asKey                    // a str, to be the key of a JSON object
)

// A check says how closely a value must fit its schema. Unions choose by it.
type check uint8

const (
	unchecked   check = iota // a value that does not fit gives a warning
	strictCheck              // it is an error, and so is an instance of a subclass
	laxCheck                 // it is an error
)

type warningMode uint8

const (
	warnings warningMode = iota
	noWarnings
	warningsAreErrors
)

// options are the arguments of one call.
type options struct {
	mode              *object.Str // as the caller named it
	objects           output      // what the mode makes, wherever objects are needed
	context, fallback object.Value
	byAlias           schema.Flag
	polymorphic       schema.Flag
	warningMode       warningMode

	excludeUnset, excludeDefaults, excludeNone, excludeComputed bool
	roundTrip, asAny, unknownAsStr                              bool
}

// A place is how far a run has come. Handlers and lazy iterators keep one, to go on from there.
type place struct {
	options
	table   *schema.Table // of the plan that is running
	formats formats       // for inferred values
	output  output
	check   check
	model   object.Value // whose fields are being serialized
	field   *object.Str
	visits  []visit
	warned  *warning // the latest
}

// A warning is a link in a list that never changes, so a place shares the warnings that came before it.
//
//py:type pydantic_core._pydantic_core._Warning
type warning struct {
	object.Header
	about   *unexpectedValue
	earlier *warning
}

// A visit is a value that is being serialized, by a definition or else by inference.
type visit struct {
	value object.Value
	by    *definition `walk:"shared" copy:"shared"`
}

// maxVisits bounds how deeply values nest.
const maxVisits = 255

// A run is one call of a serializer.
type run struct {
	place
	writer
	t       *object.Thread
	library *library
	is212   bool
	mark    object.Mark // where the latest warning is held
}

var runs = sync.Pool{New: func() any { return new(run) }}

// maxPooledText is the size of the largest buffer that is used again.
const maxPooledText = 1 << 20

// start begins a run. The caller keeps what the place refers to, and calls end.
func start(t *object.Thread, from *place) (*run, error) {
	lib, err := loadLibrary(t)
	if err != nil {
		return nil, err
	}
	r := runs.Get().(*run)
	visits := append(r.visits, from.visits...)
	r.place, r.t, r.library, r.is212, r.mark = *from, t, lib, lib.is212, t.Hold(object.None)
	r.visits = visits
	return r, nil
}

func (r *run) end() {
	r.t.Release(r.mark)
	text, visits := r.text[:0], r.visits
	if cap(text) > maxPooledText {
		text = nil
	}
	clear(visits)
	*r = run{}
	r.text, r.visits = text, visits[:0]
	runs.Put(r)
}

// here returns a copy of the run's place.
func (r *run) here() place {
	p := r.place
	p.visits = append([]visit(nil), p.visits...)
	return p
}

// serialize applies n to v, unless the caller asked for every value to be inferred.
func (r *run) serialize(n node, v object.Value, f filter) (object.Value, error) {
	if r.asAny {
		n = anything
	}
	return r.exactly(n, v, f)
}

// exactly applies n to v.
func (r *run) exactly(n node, v object.Value, f filter) (object.Value, error) {
	switch n := n.(type) {
	case *scalar:
		if v.Type() == n.plainClass {
			return r.scalar(n.kind, v, n.formats)
		}
	case inferred:
		if k := builtinKind(v.Type()); k.isScalar() && len(r.visits) < maxVisits {
			return r.inferScalar(k, v)
		}
	}
	t := r.t
	mark := t.Hold(v)
	if !f.isEmpty() {
		t.Hold(f.include, f.exclude)
	}
	result, err := object.Null, t.Enter()
	if err == nil {
		result, err = n.serialize(r, v, f)
		t.Leave()
	}
	t.Release(mark)
	return result, err
}

// as is serialize with another output.
func (r *run) as(o output, n node, v object.Value, f filter) (object.Value, error) {
	outer := r.output
	r.output = o
	result, err := r.serialize(n, v, f)
	r.output = outer
	return result, err
}

// isJSON reports whether the result is JSON, or is meant to become that.
func (r *run) isJSON() bool { return r.output != asPython }

// visit notes that v is being serialized. Unless it fails, pair it with leave.
func (r *run) visit(v object.Value, by *definition) error {
	for _, earlier := range r.visits {
		if earlier.value == v && earlier.by == by {
			return r.t.ValueErrorf("Circular reference detected (id repeated)")
		}
	}
	if len(r.visits) >= maxVisits {
		return r.t.ValueErrorf("Circular reference detected (depth exceeded)")
	}
	r.visits = append(r.visits, visit{v, by})
	return nil
}

func (r *run) leave() {
	last := len(r.visits) - 1
	r.visits[last] = visit{}
	r.visits = r.visits[:last]
}

// misfit deals with a value that is not what the schema called label describes. None fits every schema.
func (r *run) misfit(label string, v object.Value, f filter) (object.Value, error) {
	if !v.IsNone() && (r.check != unchecked || r.warningMode != noWarnings) {
		e := r.unexpected("")
		e.field, e.expected, e.input = r.field, label, v
		if err := r.complain(e); err != nil {
			return object.Null, err
		}
	}
	return r.infer(v, f)
}

// complain returns e as an error if a union is choosing, and otherwise keeps it as a warning.
func (r *run) complain(e *unexpectedValue) error {
	if r.check != unchecked {
		return &e.Exception
	}
	r.warn(e)
	return nil
}

func (r *run) warn(e *unexpectedValue) {
	if r.warningMode == noWarnings {
		return
	}
	r.warned = &warning{r.t.Header(warningType), e, r.warned}
	r.t.Rehold(r.mark, r.warned.Value())
}

// finish issues the warnings of a run that has succeeded, all in one.
func (r *run) finish(result object.Value, err error) (object.Value, error) {
	if err != nil || r.warned == nil {
		return result, err
	}
	r.t.Hold(result)
	text := []byte("Pydantic serializer warnings:")
	var all []*unexpectedValue
	for w := r.warned; w != nil; w = w.earlier {
		all = append(all, w.about)
	}
	for _, e := range slices.Backward(all) {
		line, err := e.repr(r.t)
		if err == nil {
			text, err = r.t.AppendText(text, "\n  "+line)
		}
		if err = cmp.Or(err, r.t.Poll()); err != nil {
			return object.Null, err
		}
	}
	if r.warningMode == warningsAreErrors {
		return object.Null, failure(r.t, string(text))
	}
	return result, r.t.Warn(object.UserWarning, "%s", text)
}
