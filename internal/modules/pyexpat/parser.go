package pyexpat

import (
	"github.com/subpy/subpy/internal/algo/expat"
	"github.com/subpy/subpy/internal/engine/object"
)

const (
	defaultBufferSize = 8 << 10
	readSize          = 2 << 10
)

//py:type pyexpat.xmlparser
//py:doc A parser of one document.
type parser struct {
	object.Header
	settings
	Feeder
	intern  *object.Dict `py:"intern"`
	pending []byte       // character data that is held back
}

// settings are what the parser of an external entity inherits.
type settings struct {
	handlers               [expat.EventCount]object.Value
	bufferSize             int
	buffering              bool
	ordered, specifiedOnly bool
}

func (p *parser) feed(t *object.Thread, data []byte, final bool) error {
	if p.XML.Running() {
		return t.Errorf(object.RuntimeError, "cannot call Parse() from within a handler")
	}
	err := p.Feed(t, data, final)
	if code, ok := err.(expat.Code); ok {
		return p.raise(t, code, code.Error())
	}
	if err != nil {
		return err
	}
	return p.flush(t)
}

//py:method Parse(data, isfinal=False, /)
//py:doc Parse the next piece of the document.
func (p *parser) parse(t *object.Thread, input object.Value, final bool) (int, error) {
	data, err := p.Input(t, input)
	if err != nil {
		return 0, err
	}
	return 1, p.feed(t, data, final)
}

//py:method ParseFile(file, /)
//py:doc Parse all that a binary file holds.
func (p *parser) parseFile(t *object.Thread, file object.Value) (int, error) {
	read, err := t.LookupAttr(file, names.read)
	if err != nil {
		return 0, err
	}
	if read.IsNull() {
		return 0, t.TypeErrorf("argument must have 'read' attribute")
	}
	defer t.Release(t.Hold(read))
	for {
		piece, err := t.Call(read, object.Int(readSize))
		if err != nil {
			return 0, err
		}
		if !piece.IsA(object.BytesType) && !piece.IsA(object.ByteArrayType) {
			return 0, t.TypeErrorf("read() did not return a bytes object (type=%s)", piece.TypeName())
		}
		data, err := t.ToBytes(piece)
		if err == nil {
			err = p.feed(t, data, len(data) == 0)
		}
		if err != nil || len(data) == 0 {
			return 1, err
		}
	}
}

//py:method ExternalEntityParserCreate(context, encoding=?, /)
//py:doc Return a parser for the entity that ExternalEntityRefHandler was asked for.
func (p *parser) external(t *object.Thread, context object.Value, encoding string) (*parser, error) {
	if !context.IsNone() && !context.IsA(object.StrType) {
		return nil, t.TypeErrorf("ExternalEntityParserCreate() argument 1 must be str or None, not %s", context.TypeName())
	}
	child := object.New[parser](t, parserType)
	child.settings, child.intern = p.settings, p.intern
	child.XML = p.XML.External(client{child}, encoding, context.IsNone())
	return child, nil
}

//py:method SetBase(base, /)
//py:doc Set the base that is reported with system identifiers.
func (p *parser) setBase(base string) { p.XML.Base = expat.Arg{Kind: expat.Name, Text: base} }

//py:method GetBase()
//py:doc Return what SetBase was given, or None.
func (p *parser) base(t *object.Thread) object.Value { return p.valueOf(t, &p.XML.Base) }

//py:method GetInputContext()
//py:doc In a handler, return the input from the current event on.
func (p *parser) inputContext(t *object.Thread) object.Value {
	if !p.XML.Running() {
		return object.None
	}
	return t.NewBytes(p.XML.Context()).Value()
}

//py:method SetParamEntityParsing(flag, /)
//py:doc Say when parameter entities and the external subset are read. Return 0 if it is too late.
func (p *parser) setParameterEntities(when int) int {
	if p.XML.Started() {
		return 0
	}
	p.XML.ParameterEntities = when
	return 1
}

//py:method UseForeignDTD(flag=True, /)
//py:doc Ask ExternalEntityRefHandler for a DTD even if the document names none.
func (p *parser) useForeignDTD(t *object.Thread, on bool) error {
	if code := expat.ErrCantChangeFeatureOnceParsing; p.XML.Started() {
		return p.raise(t, code, code.Error())
	}
	p.XML.ForeignDTD = on
	return nil
}

//py:method SetReparseDeferralEnabled(flag, /)
//py:doc Say whether an unfinished token waits for much more input, which avoids quadratic time.
func (p *parser) setDeferral(on bool) { p.XML.Deferral = on }

//py:method GetReparseDeferralEnabled()
func (p *parser) deferral() bool { return p.XML.Deferral }

func (p *parser) limits(t *object.Thread) (*expat.Limits, error) {
	if limits := p.XML.Limits(); limits != nil {
		return limits, nil
	}
	return nil, p.raise(t, expat.ErrInvalidArgument, "parser must be a root parser")
}

//py:method SetBillionLaughsAttackProtectionActivationThreshold(threshold, /)
//py:doc Set how many bytes are parsed before the expansion of entities is limited.
func (p *parser) setThreshold(t *object.Thread, threshold int) error {
	if threshold < 0 {
		return t.ValueErrorf("value must be positive")
	}
	limits, err := p.limits(t)
	if err == nil {
		limits.Threshold = uint64(threshold)
	}
	return err
}

//py:method SetBillionLaughsAttackProtectionMaximumAmplification(max_factor, /)
//py:doc Set how many times its own size entities may make a document.
func (p *parser) setAmplification(t *object.Thread, factor float64) error {
	limits, err := p.limits(t)
	switch {
	case err != nil:
		return err
	case factor >= 1:
		limits.Amplification = factor
		return nil
	}
	return p.raise(t, expat.ErrInvalidArgument, "'max_factor' must be at least 1.0")
}

func (p *parser) relinkMore(c *object.Copier) { p.CopyFor(c, client{p}) }
