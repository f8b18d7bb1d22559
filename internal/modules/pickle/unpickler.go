package pickle

import (
	"math"
	"math/bits"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _pickle.Unpickler subclassable dict
//py:doc Reads pickles from a binary file.
type unpickler struct {
	object.Header
	in               input
	memo             memoTable
	fixImports       bool
	encoding, errors string       // for the str of Python 2
	buffers          object.Value // an iterator, or null

	running  bool
	protocol int
	stack    stack

	// A list or dict is made before its items are known. It gets room for as many as the last one had, if that was few.
	listSize, dictSize int
}

func (u *unpickler) checkIdle(t *object.Thread) error {
	if u.running {
		return t.Errorf(object.RuntimeError, "Unpickler object is already used")
	}
	return nil
}

//py:init (file, *, fix_imports=True, encoding="ASCII", errors="strict", buffers=())
func (u *unpickler) init(t *object.Thread, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (err error) {
	if err := u.checkIdle(t); err != nil {
		return err
	}
	var in input
	if in.peek, err = t.LookupAttr(file, names.peek); err != nil {
		return err
	}
	defer t.Release(t.Hold(in.peek))
	if in.read, err = t.LookupAttr(file, names.read); err != nil {
		return err
	}
	t.Hold(in.read)
	if in.readline, err = t.LookupAttr(file, names.readline); err != nil {
		return err
	}
	if in.read.IsNull() || in.readline.IsNull() {
		return t.TypeErrorf("file must have 'read' and 'readline' attributes")
	}
	u.in = in
	return u.configure(t, fixImports, encoding, errors, buffers)
}

func (u *unpickler) configure(t *object.Thread, fixImports bool, encoding, errors string, buffers object.Value) (err error) {
	u.fixImports, u.encoding, u.errors, u.buffers, u.memo = fixImports, encoding, errors, object.Null, memoTable{}
	if !buffers.IsAbsent() {
		u.buffers, err = t.Iter(buffers)
	}
	return err
}

//py:method persistent_load(pid, /)
//py:doc Return the object that a persistent id stands for.
func (*unpickler) refusePersistentID(t *object.Thread, _ object.Value) error {
	return t.Errorf(unpicklingError, "A load persistent id instruction was encountered, but no persistent_load function was specified.")
}

//py:method load()
//py:doc Read a pickle from the file, and return its object.
func (u *unpickler) load(t *object.Thread) (object.Value, error) {
	if u.in.read.IsNull() {
		return object.Null, t.Errorf(unpicklingError, "Unpickler.__init__() was not called by %s.__init__()", u.Value().TypeName())
	}
	if err := u.checkIdle(t); err != nil {
		return object.Null, err
	}
	return u.run(t)
}

func (u *unpickler) run(t *object.Thread) (object.Value, error) {
	s := stateKey.Get(t)
	u.running, u.protocol, u.in.fills = true, 0, 0
	u.stack, s.stack = s.stack, stack{}
	defer func() { u.running, u.stack, s.stack = false, stack{}, u.stack.emptied() }()
	for {
		code, argument, ok := u.in.nearInstruction()
		if !ok {
			var err error
			if code, argument, err = u.in.instruction(t); err != nil {
				return object.Null, err
			}
		}
		if code == opStop {
			if err := u.in.dropUsed(t); err != nil {
				return object.Null, err
			}
			return u.stack.top(t)
		}
		v, err := u.execute(t, code, argument)
		if err == nil && !v.IsNull() {
			err = u.stack.push(t, v)
		}
		if err == nil {
			err = t.Poll()
		}
		if err != nil {
			return object.Null, err
		}
	}
}

// execute runs one instruction, and returns what it pushes, or null.
func (u *unpickler) execute(t *object.Thread, code byte, argument uint64) (object.Value, error) {
	switch code {
	case opNone:
		return object.None, nil
	case opNewTrue, opNewFalse:
		return object.Bool(code == opNewTrue), nil
	case opBinInt, opBinInt1, opBinInt2:
		return object.Int(int32(argument)), nil
	case opBinFloat:
		return object.Float(math.Float64frombits(bits.ReverseBytes64(argument))), nil
	case opShortBinUnicode, opBinUnicode, opBinUnicode8, opShortBinBytes, opBinBytes, opBinBytes8, opByteArray8,
		opShortBinString, opBinString, opLong1, opLong4:
		return u.loadCounted(t, code, argument)
	case opInt, opLong, opFloat, opString, opUnicode, opGet, opPut, opPersID:
		return u.loadLine(t, code)
	case opEmptyTuple:
		return t.Pack(), nil
	case opEmptyList:
		list := t.MakeList(u.listSize)
		list.Items = list.Items[:0]
		return list.Value(), nil
	case opEmptyDict:
		return t.NewDictSized(u.dictSize).Value(), nil
	case opEmptySet:
		return t.NewSet().Value(), nil
	case opMark:
		u.stack.mark(t)
		return object.Null, nil
	case opPop:
		return object.Null, u.stack.pop(t)
	case opDup:
		return u.stack.top(t)
	case opMemoize:
		return object.Null, u.remember(t, u.memo.count)
	case opBinPut, opLongBinPut:
		return object.Null, u.remember(t, int(argument))
	case opBinGet, opLongBinGet:
		return u.recall(t, int(argument))
	case opTuple1, opTuple2, opTuple3:
		return u.stack.popTuple(t, int(code-opTuple1)+1)
	case opAppend, opBuild, opBinPersID, opReadOnlyBuffer:
		return u.combine(t, code, 1)
	case opSetItem, opReduce, opNewObj, opStackGlobal:
		return u.combine(t, code, 2)
	case opNewObjEx:
		return u.combine(t, code, 3)
	case opTuple, opList, opDict, opFrozenSet, opAppends, opSetItems, opAddItems, opPopMark, opObj, opInst:
		count, err := u.stack.unmark(t)
		if err != nil {
			return object.Null, err
		}
		u.noteSize(code, count)
		return u.combine(t, code, count)
	case opGlobal:
		return u.loadGlobal(t, "utf-8")
	case opExt1, opExt2, opExt4:
		return u.extension(t, int32(argument))
	case opNextBuffer:
		return u.nextBuffer(t)
	case opProto:
		if argument > highestProtocol {
			return object.Null, t.ValueErrorf("unsupported pickle protocol: %d", argument)
		}
		u.protocol = int(argument)
		return object.Null, nil
	case opFrame:
		if argument > math.MaxInt {
			return object.Null, t.Errorf(object.OverflowError, "FRAME length exceeds system's maximum of %d bytes", math.MaxInt)
		}
		return object.Null, u.in.require(t, int(argument))
	}
	if code < ' ' || code > '~' || code == '\'' || code == '\\' {
		return object.Null, t.Errorf(unpicklingError, `invalid load key, '\x%02x'.`, code)
	}
	return object.Null, t.Errorf(unpicklingError, "invalid load key, '%c'.", code)
}

func (u *unpickler) noteSize(code byte, count int) {
	const fewItems, fewEntries = 4, 8
	switch {
	case code == opAppends && count <= fewItems:
		u.listSize = count
	case code == opAppends:
		u.listSize = 0
	case code == opSetItems && count/2 <= fewEntries:
		u.dictSize = count / 2
	case code == opSetItems:
		u.dictSize = 0
	}
}

func (u *unpickler) remember(t *object.Thread, index int) error {
	v, err := u.stack.top(t)
	if err == nil {
		u.memo.put(t, index, v)
	}
	return err
}

func (u *unpickler) recall(t *object.Thread, index int) (object.Value, error) {
	v := u.memo.get(index)
	if v.IsNull() {
		return v, t.Errorf(unpicklingError, "Memo value not found at index %d", index)
	}
	return v, nil
}

func (u *unpickler) nextBuffer(t *object.Thread) (object.Value, error) {
	if u.buffers.IsNull() {
		return object.Null, t.Errorf(unpicklingError, "pickle stream refers to out-of-band data but no *buffers* argument was given")
	}
	buffer, err := t.Next(u.buffers)
	if err == nil && buffer.IsNull() {
		err = t.Errorf(unpicklingError, "not enough out-of-band buffers")
	}
	return buffer, err
}
