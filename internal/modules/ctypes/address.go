package ctypes

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/subpy/subpy/internal/engine/object"
)

// An address is a number that stands for a place in the memory of a ctypes object. It is never a real one,
// so a wrong address gives an error where CPython would crash.

// addressSpace lists the objects whose address has been taken, in rising order.
//
//py:state
type addressSpace struct {
	regions []region
	next    uint64
	pruneAt int
}

//py:state
type region struct {
	start uint64
	root  *object.WeakRef
}

var addressSpaceKey = object.NewStateKey[addressSpace]()

// regionGap comes before each region, so that small numbers and overruns are no addresses.
const regionGap = 1 << 16

// root returns the object that d is a member of, at any depth, and the offset of d in it.
func (d *data) root() (*data, int) {
	root := d
	for !root.owner.IsAbsent() {
		root = object.Unchecked[data](root.owner)
	}
	return root, d.offset - root.offset
}

func (d *data) address(t *object.Thread) (uint64, error) {
	root, offset := d.root()
	if root.start == 0 {
		ref, err := t.NewWeakRef(root.Value(), object.None)
		if err != nil {
			return 0, err
		}
		s := addressSpaceKey.Get(t)
		if len(s.regions) >= s.pruneAt {
			s.regions = slices.DeleteFunc(s.regions, func(r region) bool { return r.root.Target().IsAbsent() })
			s.pruneAt = 2*len(s.regions) + 32
		}
		root.start = s.next + regionGap
		s.next = root.start + uint64(len(root.memory)+15)&^15
		s.regions = append(s.regions, region{root.start, ref})
	}
	return root.start + uint64(offset), nil
}

// locate returns the object that has size bytes at an address, and their offset in it.
func locate(t *object.Thread, address uint64, size int) (*data, int, error) {
	if address == 0 {
		return nil, 0, t.ValueErrorf("NULL pointer access")
	}
	regions := addressSpaceKey.Get(t).regions
	if i := sort.Search(len(regions), func(i int) bool { return regions[i].start > address }) - 1; i >= 0 {
		root, ok := asData(regions[i].root.Target().Or(object.None))
		if offset := address - regions[i].start; ok && size >= 0 && offset <= uint64(len(root.memory)) && size <= len(root.memory)-int(offset) {
			return root, int(offset), nil
		}
	}
	return nil, 0, t.ValueErrorf("no ctypes object has %d bytes at address %#x", size, address)
}

// viewAt returns an instance of cls in the memory at an address.
func viewAt(t *object.Thread, cls *object.Type, address uint64) (*data, error) {
	l := layoutOf(cls.Value())
	if l == nil {
		return nil, t.TypeErrorf("abstract class")
	}
	root, offset, err := locate(t, address, l.size)
	if err != nil {
		return nil, err
	}
	return view(t, cls, root.Value(), root.memory, offset)
}

// word returns the address that a pointer holds.
func (d *data) word() uint64 {
	if len(d.memory) != 8 {
		return 0
	}
	return binary.NativeEndian.Uint64(d.memory)
}

// pointTo stores the address of target in d, and keeps target for as long as it is there.
func (d *data) pointTo(t *object.Thread, target *data) error {
	if len(d.memory) != 8 {
		return t.TypeErrorf("%s is not the size of a pointer", d.Type().Name)
	}
	address, err := target.address(t)
	if err != nil {
		return err
	}
	binary.NativeEndian.PutUint64(d.memory, address)
	return d.keep(t, target.Value())
}

// keep has the object that d is part of hold on to v, in place of what it kept for d before.
func (d *data) keep(t *object.Thread, v object.Value) error {
	defer t.Release(t.Hold(d.Value(), v))
	root, offset := d.root()
	if root.kept == nil {
		root.kept = t.NewDict()
	}
	return root.kept.Set(t, t.Pack(object.Int(offset), object.Int(len(d.memory))), v)
}

//py:function addressof(obj, /)
func addressOf(t *object.Thread, d *data) (object.Value, error) {
	address, err := d.address(t)
	return t.Uint(address), err
}

//py:function byref(obj, offset=0, /)
func byReference(t *object.Thread, target *data, offset int) (*data, error) {
	reference := bareData(t, pointerType, 8)
	err := reference.pointTo(t, target)
	binary.NativeEndian.PutUint64(reference.memory, reference.word()+uint64(offset))
	return reference, err
}

// bareData returns an object of a native class, which no script has given a layout.
func bareData(t *object.Thread, cls *object.Type, size int) *data {
	d := object.New[data](t, cls)
	d.layout, d.memory = object.New[layout](t, layoutType), make([]byte, size)
	d.whole = d.memory
	return d
}

//py:classmethod _CData.from_address(value, /)
func fromAddress(t *object.Thread, cls *object.Type, address int64) (*data, error) {
	return viewAt(t, cls, uint64(address))
}

// getObject is the value of a py_object, which points to an empty box that keeps it.
func (d *data) getObject(t *object.Thread) (object.Value, error) {
	if d.word() == 0 {
		return object.Null, t.ValueErrorf("PyObject is NULL")
	}
	box, _, err := locate(t, d.word(), 0)
	if err == nil && box.boxed.IsNull() {
		err = t.ValueErrorf("no Python object is at address %#x", d.word())
	}
	if err != nil {
		return object.Null, err
	}
	return box.boxed, nil
}

func (d *data) setObject(t *object.Thread, v object.Value) error {
	box := bareData(t, dataType, 0)
	box.boxed = v
	return d.pointTo(t, box)
}
