package object

import "strings"

//py:new BaseException(*args, **kwargs)
func exceptionNew(t *Thread, cls *Type, args Args) *Exception {
	e := New[Exception](t, cls)
	e.Args = t.NewTuple(args.Positional()...)
	return e
}

//py:init (*args, **kwargs)
func (e *Exception) init(t *Thread, args Args) error {
	if args.Keywords != nil && len(args.Keywords.Items) > 0 {
		return t.TypeErrorf("%s() takes no keyword arguments", e.typ.Name)
	}
	e.setArguments(t, args.Values)
	return nil
}

// setArguments keeps the tuple that __new__ made, if it is still right.
func (e *Exception) setArguments(t *Thread, args []Value) {
	same := e.Args != nil && len(e.Args.Items) == len(args)
	for i := 0; same && i < len(args); i++ {
		same = e.Args.Items[i] == args[i]
	}
	if !same {
		e.Args = t.NewTuple(args...)
	}
}

//py:getter args
func (e *Exception) arguments() *Tuple {
	if e.Args == nil {
		return EmptyTuple
	}
	return e.Args
}

//py:setter args
func (e *Exception) assignArguments(t *Thread, v Value) error {
	if v.IsNull() {
		return t.TypeErrorf("args may not be deleted")
	}
	args, err := t.TupleOf(v)
	if err == nil {
		e.Args = args
	}
	return err
}

//py:slot Str
func (e *Exception) str(t *Thread) (*Str, error) {
	switch args := e.arguments(); len(args.Items) {
	case 0:
		return EmptyStr, nil
	case 1:
		return t.Str(args.Items[0])
	default:
		return t.Str(args.Value())
	}
}

//py:slot Repr
func (e *Exception) repr(t *Thread) (string, error) {
	if args := e.arguments(); len(args.Items) != 1 {
		return t.Sprintf("%s%s", e.typ.ShortName(), args.Value())
	}
	return t.Sprintf("%s(%s)", e.typ.ShortName(), e.Args.Items[0])
}

//py:slot KeyError.Str
func keyErrorStr(t *Thread, e *Exception) (*Str, error) {
	if args := e.arguments().Items; len(args) == 1 {
		return t.Repr(args[0])
	}
	return e.str(t)
}

//py:getter __traceback__
func (e *Exception) getTraceback() Value { return e.Traceback.Or(None) }

//py:setter __traceback__
func (e *Exception) setTraceback(t *Thread, v Value) error {
	switch {
	case v.IsNull():
		return t.TypeErrorf("__traceback__ may not be deleted")
	case v.IsNone():
		e.Traceback = Null
	case v.Type().Has(FlagTraceback):
		e.Traceback = v
	default:
		return t.TypeErrorf("__traceback__ must be a traceback or None")
	}
	return nil
}

//py:method with_traceback(tb, /)
//py:doc Set __traceback__, and return the exception.
func (e *Exception) withTraceback(t *Thread, tb Value) (*Exception, error) {
	return e, e.setTraceback(t, tb)
}

func (t *Thread) setLink(link **Exception, v Value, what string) error {
	if v.IsNull() {
		return t.TypeErrorf("__%s__ may not be deleted", what)
	}
	e, ok := AsException(v)
	if !ok && !v.IsNone() {
		return t.TypeErrorf("exception %s must be None or derive from BaseException", what)
	}
	*link = e
	return nil
}

//py:getter __context__
func (e *Exception) getContext() *Exception { return e.Context }

//py:setter __context__
func (e *Exception) setContext(t *Thread, v Value) error { return t.setLink(&e.Context, v, "context") }

//py:getter __cause__
func (e *Exception) getCause() *Exception { return e.Cause }

//py:setter __cause__
func (e *Exception) setCause(t *Thread, v Value) error {
	err := t.setLink(&e.Cause, v, "cause")
	e.SuppressContext = e.SuppressContext || err == nil
	return err
}

//py:method add_note(note, /)
//py:doc Add a line of text that tracebacks show after the message.
func (e *Exception) addNote(t *Thread, note *Str) error {
	notes, err := t.LookupAttr(e.Value(), names.__notes__)
	switch {
	case err != nil:
		return err
	case notes.IsNull():
		return t.SetAttr(e.Value(), names.__notes__, t.NewListCopy([]Value{note.Value()}).Value())
	}
	list, ok := AsList(notes)
	if !ok {
		return t.TypeErrorf("Cannot add note: __notes__ is not a list")
	}
	list.Append(t, note.Value())
	return nil
}

// AddNote adds a note to err if it is a Python exception that accepts one.
func (t *Thread) AddNote(err error, text string) {
	if e, ok := err.(*Exception); ok {
		defer t.Release(t.Hold(e.Value()))
		_ = e.addNote(t, t.NewStr(text)) // the exception matters more than the note
	}
}

// reduceTo returns the result of __reduce__. state is added to a copy of __dict__, leaving out null values.
func (e *Exception) reduceTo(t *Thread, args *Tuple, state ...namedValue) Value {
	dict := t.InstanceDict(e.Value())
	if len(state) > 0 {
		dict = dict.Copy(t)
	}
	for _, entry := range state {
		if !entry.value.IsNull() {
			dict.SetStr(t, entry.name, entry.value)
		}
	}
	if dict.Len() == 0 {
		return t.Pack(e.typ.Value(), args.Value())
	}
	return t.Pack(e.typ.Value(), args.Value(), dict.Value())
}

type namedValue struct {
	name  *Str
	value Value
}

//py:method __reduce__()
func (e *Exception) reduce(t *Thread) Value { return e.reduceTo(t, e.arguments()) }

//py:method __setstate__(state, /)
func (e *Exception) setState(t *Thread, state Value) error {
	if state.IsNone() {
		return nil
	}
	dict, ok := AsDict(state)
	if !ok {
		return t.TypeErrorf("state is not a dictionary")
	}
	for key, value := range dict.All() {
		name, err := t.AttrName(key)
		if err == nil {
			err = t.SetAttr(e.Value(), name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// argument returns the i-th of args, or null.
func (e *Exception) argument(i int) Value {
	if args := e.arguments().Items; i < len(args) {
		return args[i]
	}
	return Null
}

//py:init (*args, **kwargs)
func (e *StopIterationObject) initValue(t *Thread, args Args) error {
	err := e.init(t, args)
	e.Result = e.argument(0)
	return err
}

//py:init (*args, **kwargs)
func (e *SystemExitObject) initCode(t *Thread, args Args) error {
	err := e.init(t, args)
	if e.Code = e.argument(0); len(args.Values) > 1 {
		e.Code = e.Args.Value()
	}
	return err
}

//py:init (*args, name=?, obj=?)
func (e *AttributeErrorObject) initNames(t *Thread, args []Value, name, object Value) {
	e.setArguments(t, args)
	e.Name, e.Object = name, object
}

//py:method __reduce__()
func (e *AttributeErrorObject) reduceWithName(t *Thread) Value {
	return e.reduceTo(t, e.arguments(), namedValue{names.name, e.Name}, namedValue{names.args, e.arguments().Value()})
}

//py:method __getstate__()
func (e *AttributeErrorObject) getState(t *Thread) Value {
	return Unchecked[Tuple](e.reduceWithName(t)).Items[2]
}

//py:init (*args, name=?)
func (e *NameErrorObject) initName(t *Thread, args []Value, name Value) {
	e.setArguments(t, args)
	e.Name = name
}

//py:init (*args, name=?, path=?, name_from=?)
func (e *ImportErrorObject) initNames(t *Thread, args []Value, name, path, nameFrom Value) {
	e.setArguments(t, args)
	if e.Message, e.Name, e.Path, e.NameFrom = Null, name, path, nameFrom; len(args) == 1 {
		e.Message = args[0]
	}
}

//py:slot Str
func (e *ImportErrorObject) message(t *Thread) (*Str, error) {
	if !e.Message.IsNull() && e.Message.Is(StrType) {
		return Unchecked[Str](e.Message), nil
	}
	return e.str(t)
}

//py:method __reduce__()
func (e *ImportErrorObject) reduceWithNames(t *Thread) Value {
	return e.reduceTo(t, e.arguments(), namedValue{names.name, e.Name}, namedValue{names.path, e.Path}, namedValue{names.name_from, e.NameFrom})
}

// ImportErrorf is Errorf for ImportError or a subclass, with the name and path attributes, which may be null.
func (t *Thread) ImportErrorf(cls *Type, name, path Value, format string, args ...any) error {
	err := t.Errorf(cls, format, args...)
	if e, ok := AsImportErrorObject(t.Exception(err).Value()); ok {
		e.Name, e.Path = name, path
	}
	return err
}

//py:init (*args, **kwargs)
func (e *SyntaxErrorObject) initDetails(t *Thread, args Args) error {
	if err := e.init(t, args); err != nil {
		return err
	}
	if e.Message = e.argument(0).Or(e.Message); len(args.Values) != 2 {
		return nil
	}
	details, err := t.TupleOf(args.Values[1])
	if err != nil {
		return err
	}
	fields := []*Value{&e.Filename, &e.Line, &e.Offset, &e.Text, &e.EndLine, &e.EndOffset, &e.Metadata}
	switch n := len(details.Items); {
	case n < 4:
		return t.TypeErrorf("function takes at least 4 arguments (%d given)", n)
	case n > len(fields):
		return t.TypeErrorf("function takes at most %d arguments (%d given)", len(fields), n)
	case n == 5:
		return t.TypeErrorf("end_offset must be provided when end_lineno is provided")
	}
	for i, field := range fields {
		if *field = Null; i < len(details.Items) {
			*field = details.Items[i]
		}
	}
	return nil
}

//py:slot Str
func (e *SyntaxErrorObject) messageWithPlace(t *Thread) (string, error) {
	message, err := t.StrText(e.Message.Or(None))
	if err != nil {
		return "", err
	}
	file, hasFile := AsStr(e.Filename.Or(None))
	hasLine := e.Line.Or(None).Is(IntType)
	switch {
	case hasFile && hasLine:
		return t.Sprintf("%s (%s, line %s)", message, file.text[strings.LastIndexByte(file.text, '/')+1:], e.Line)
	case hasFile:
		return t.Sprintf("%s (%s)", message, file.text[strings.LastIndexByte(file.text, '/')+1:])
	case hasLine:
		return t.Sprintf("%s (line %s)", message, e.Line)
	}
	return message, nil
}
