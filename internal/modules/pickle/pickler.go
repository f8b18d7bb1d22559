package pickle

import (
	"math"
	"slices"
	"strconv"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//py:type _pickle.Pickler subclassable dict
//py:doc Writes pickles to a binary file.
type pickler struct {
	object.Header
	out            output
	memo           indexTable
	protocol       int
	binary         bool `py:"bin"`
	fast           int  `py:"fast,writable"` // not 0 to memoize nothing
	fixImports     bool
	bufferCallback object.Value

	// These last for one dump. A hook is null unless it is overridden.
	running         bool
	persistentID    object.Value
	reducerOverride object.Value
	dispatchTable   object.Value
	unfinished      map[*object.Header]bool // in fast mode, the lists and dicts being saved
}

func (p *pickler) checkIdle(t *object.Thread) error {
	if p.running {
		return t.Errorf(object.RuntimeError, "Pickler object is already used")
	}
	return nil
}

//py:init (file, protocol=None, fix_imports=True, buffer_callback=None)
func (p *pickler) init(t *object.Thread, file, protocol object.Value, fixImports bool, bufferCallback object.Value) error {
	if err := p.checkIdle(t); err != nil {
		return err
	}
	if err := p.configure(t, protocol, fixImports, bufferCallback); err != nil {
		return err
	}
	write, err := t.LookupAttr(file, names.write)
	if err == nil && write.IsNull() {
		return t.TypeErrorf("file must have a 'write' attribute")
	}
	p.out.write = write
	return err
}

func (p *pickler) configure(t *object.Thread, protocol object.Value, fixImports bool, bufferCallback object.Value) (err error) {
	n := defaultProtocol
	if !protocol.IsNone() {
		if n, err = t.ToInt(protocol); err != nil {
			return err
		}
	}
	switch {
	case n < 0:
		n = highestProtocol
	case n > highestProtocol:
		return t.ValueErrorf("pickle protocol must be <= %d", highestProtocol)
	case n < 5 && !bufferCallback.IsNone():
		return t.ValueErrorf("buffer_callback needs protocol >= 5")
	}
	p.protocol, p.binary, p.fast, p.fixImports, p.bufferCallback = n, n > 0, 0, fixImports && n < 3, bufferCallback
	p.memo = indexTable{}
	return nil
}

//py:method persistent_id(obj, /)
//py:doc Return what stands for obj in the pickle, or None to pickle obj itself.
func (*pickler) noPersistentID(_ object.Value) {}

//py:method dump(obj, /)
//py:doc Write the pickle of obj to the file.
func (p *pickler) dump(t *object.Thread, obj object.Value) (err error) {
	if p.out.write.IsNull() {
		return t.Errorf(picklingError, "Pickler.__init__() was not called by %s.__init__()", p.Value().TypeName())
	}
	if err := p.checkIdle(t); err != nil {
		return err
	}
	p.running = true
	before := object.SliceSize(p.memo.slots)
	defer func() {
		t.Charge(max(object.SliceSize(p.memo.slots)-before, 0))
		p.running, p.persistentID, p.reducerOverride, p.dispatchTable = false, object.Null, object.Null, object.Null
	}()
	if p.persistentID, err = t.GetAttr(p.Value(), names.persistent_id); err != nil {
		return err
	}
	if b, ok := object.AsBuiltin(p.persistentID); ok && b.Self == p.Value() && b.Def.Name == "persistent_id" {
		p.persistentID = object.Null
	}
	if p.reducerOverride, err = t.LookupAttr(p.Value(), names.reducer_override); err != nil {
		return err
	}
	if p.dispatchTable, err = t.LookupAttr(p.Value(), names.dispatch_table); err != nil {
		return err
	}
	return p.run(t, obj)
}

func (p *pickler) run(t *object.Thread, obj object.Value) error {
	p.out = output{write: p.out.write, data: slices.Grow(p.out.data[:0], 256)}
	if p.protocol >= 2 {
		p.out.number(opProto, uint64(p.protocol))
	}
	p.out.framing = p.protocol >= 4
	if err := p.save(t, obj); err != nil {
		return err
	}
	p.out.op(opStop)
	return p.out.flush(t)
}

func (p *pickler) save(t *object.Thread, v object.Value) error {
	if err := p.out.boundary(t); err != nil {
		return err
	}
	if err := t.Poll(); err != nil {
		return err
	}
	if !p.persistentID.IsNull() {
		defer t.Release(t.Hold(v))
		id, err := t.Call(p.persistentID, v)
		if err != nil {
			return err
		}
		if !id.IsNone() {
			return p.savePersistentID(t, id)
		}
	}
	return p.saveByType(t, v)
}

func (p *pickler) saveAll(t *object.Thread, values ...object.Value) error {
	defer t.Release(t.Hold(values...))
	for _, v := range values {
		if err := p.save(t, v); err != nil {
			return err
		}
	}
	return nil
}

func (p *pickler) savePersistentID(t *object.Thread, id object.Value) error {
	if p.binary {
		err := p.saveByType(t, id)
		p.out.op(opBinPersID)
		return err
	}
	text, err := t.Str(id)
	if err != nil {
		return err
	}
	if !text.IsASCII() {
		return t.Errorf(picklingError, "persistent IDs in protocol 0 must be ASCII strings")
	}
	return p.out.line(t, opPersID, text.Text())
}

func (p *pickler) saveByType(t *object.Thread, v object.Value) error {
	typ := v.Type()
	switch typ {
	case object.IntType:
		return p.saveInt(t, v)
	case object.FloatType:
		return p.saveFloat(t, v)
	case object.BoolType:
		return p.saveBool(t, v == object.Bool(true))
	case object.NoneType:
		p.out.op(opNone)
		return nil
	}
	if p.recall(v) {
		return nil
	}
	if typ == object.StrType {
		return p.saveStr(t, object.Unchecked[object.Str](v))
	}
	if err := t.Enter(); err != nil {
		return err
	}
	held := t.Hold(v)
	err := p.saveCompound(t, v)
	t.Release(held)
	t.Leave()
	return err
}

// saveCompound saves a value that may contain others. What it holds is released when it returns.
func (p *pickler) saveCompound(t *object.Thread, v object.Value) error {
	typ := v.Type()
	switch typ {
	case object.TupleType:
		return p.saveTuple(t, object.Unchecked[object.Tuple](v))
	case object.ListType, object.DictType:
		return p.saveMutable(t, v)
	case object.SetType, object.FrozenSetType:
		return p.saveSet(t, v)
	case object.BytesType:
		return p.saveBytes(t, v, object.Unchecked[object.Bytes](v).Data())
	case object.ByteArrayType:
		return p.saveByteArray(t, v, object.Unchecked[object.ByteArray](v).Data())
	case pickleBufferType:
		return p.saveBuffer(t, object.Unchecked[pickleBuffer](v))
	}
	if !p.reducerOverride.IsNull() {
		reduced, err := t.Call(p.reducerOverride, v)
		if err != nil {
			return err
		}
		if !reduced.IsNotImplemented() {
			return p.saveReduced(t, v, reduced)
		}
	}
	switch typ {
	case object.TypeType:
		return p.saveClass(t, v)
	case vm.FunctionType:
		return p.saveGlobal(t, v, object.Null)
	}
	return p.saveObject(t, v)
}

func (p *pickler) isMemoized(v object.Value) bool {
	_, ok := p.memo.get(v)
	return ok
}

// recall writes a reference to v, if it has been saved.
func (p *pickler) recall(v object.Value) bool {
	index, ok := p.memo.get(v)
	if ok {
		p.writeIndex(index, opGet, opBinGet, opLongBinGet)
	}
	return ok
}

// memoize lets the pickle refer again to v, which it has just built.
func (p *pickler) memoize(v object.Value) {
	if p.fast != 0 {
		return
	}
	index := p.memo.count
	p.memo.put(v, index)
	if p.protocol >= 4 {
		p.out.op(opMemoize)
	} else {
		p.writeIndex(index, opPut, opBinPut, opLongBinPut)
	}
}

func (p *pickler) writeIndex(index int, textual, short, long byte) {
	switch {
	case !p.binary:
		p.out.op(textual)
		p.out.data = append(strconv.AppendInt(p.out.data, int64(index), 10), '\n')
	case index <= math.MaxUint8:
		p.out.number(short, uint64(index))
	default:
		p.out.number(long, uint64(index))
	}
}

// note tells, if there is an error, in which part of v it arose.
func note(t *object.Thread, err error, v object.Value, part string) error {
	if err != nil {
		t.AddNote(err, "when serializing "+typeName(v)+" "+part)
	}
	return err
}

func noteItem(t *object.Thread, err error, container, key object.Value) error {
	defer t.Release(t.HoldError(err))
	text, failure := t.ReprText(key)
	if failure != nil {
		return err
	}
	return note(t, err, container, "item "+text)
}
