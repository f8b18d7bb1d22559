package runtime_test

import (
	"fmt"
	"hash/maphash"
	"os"
	"reflect"
	"sync"
	"testing"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/interp"
)

func TestCopyIsChargedForWhatItTouchesAndKeeps(t *testing.T) {
	const size = 8 << 20
	tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{}, fmt.Sprintf("import gc\nlarge = bytearray(%d)", size))
	in := startCopy(t, tpl, interp.Config{})
	before := liveBytes()
	for _, step := range []struct {
		source string
		isHeld bool
	}{{"pass", false}, {"large[0] = 1", true}, {"del large", false}} {
		mustExec(t, in, step.source+"\ngc.collect()")
		if memory := in.Stats().Memory; memory >= size != step.isHeld {
			t.Errorf("after %s the copy holds %d bytes", step.source, memory)
		}
		if growth := liveBytes() - before; growth >= size/2 != step.isHeld {
			t.Errorf("after %s the heap has grown by %d bytes", step.source, growth)
		}
	}
	limited := startCopy(t, tpl, interp.Config{Limits: interp.Limits{Memory: size / 4}})
	mustRaise(t, limited, "large[0] = 1\nfor i in range(100_000): [i]", "Memory")
}

func TestCopiesLeaveTheHeapFlat(t *testing.T) {
	tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{}, "import json")
	churn := func(copies int) int64 {
		for range copies {
			in := startCopy(t, tpl, interp.Config{})
			wantText(t, in, "json.dumps([1])", "[1]")
			in.Close()
		}
		return liveBytes()
	}
	if before, after := churn(1000), churn(scaled(100_000)); after-before > 256<<10 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

// A heapHash sums all the memory that a value leads to, apart from what is the process's.
type heapHash struct {
	seed    maphash.Seed
	seen    map[[2]any]bool
	pending []reflect.Value
	sums    map[string]uint64 // by the type that was pointed to
}

func hashHeap(seed maphash.Seed, root reflect.Value) map[string]uint64 {
	h := heapHash{seed, map[[2]any]bool{}, []reflect.Value{root}, map[string]uint64{}}
	for i := 0; i < len(h.pending); i++ {
		h.sums[h.pending[i].Type().String()] += h.sum(h.pending[i])
	}
	return h.sums
}

func (h *heapHash) sum(v reflect.Value) (sum uint64) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			sum = 31*sum + h.sum(v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			sum = 31*sum + h.sum(v.Index(i)) + 1
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			sum += maphash.Comparable(h.seed, [2]uint64{h.sum(key), h.sum(value)})
		}
	case reflect.Interface:
		if !v.IsNil() {
			return h.sum(v.Elem())
		}
	case reflect.Pointer:
		if key := [2]any{v.Pointer(), v.Type()}; !v.IsNil() && !h.seen[key] {
			h.seen[key] = true
			h.follow(v)
		}
		return uint64(v.Pointer())
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return uint64(v.Pointer())
	default:
		return maphash.String(h.seed, fmt.Sprint(v))
	}
	return sum
}

func (h *heapHash) follow(pointer reflect.Value) {
	switch name := pointer.Type().Elem().String(); name {
	case "object.Header":
		h.followObject((*object.Header)(pointer.UnsafePointer()))
	case "object.Type":
		if !(*object.Type)(pointer.UnsafePointer()).IsShared() {
			h.pending = append(h.pending, pointer.Elem())
		}
	case "vm.Body", "vm.unit", "object.ModuleDef", "object.FuncDef":
	default:
		h.pending = append(h.pending, pointer.Elem())
	}
}

// structs are the Go types that the hash looks into. Of other objects it has only their own bytes.
var structs = map[*object.Type]reflect.Type{
	object.DictType: reflect.TypeFor[object.Dict](), object.ListType: reflect.TypeFor[object.List](),
	object.TupleType: reflect.TypeFor[object.Tuple](), object.SetType: reflect.TypeFor[object.Set](),
	object.StrType: reflect.TypeFor[object.Str](), object.TypeType: reflect.TypeFor[object.Type](),
	object.ModuleType: reflect.TypeFor[object.Module](),
	vm.FunctionType:   reflect.TypeFor[vm.Function](), vm.CodeType: reflect.TypeFor[vm.Code](),
}

func (h *heapHash) followObject(head *object.Header) {
	class := reflect.ValueOf(head).Elem().FieldByName("typ")
	if class.IsNil() {
		return
	}
	typ, at := (*object.Type)(class.UnsafePointer()), reflect.ValueOf(head).UnsafePointer()
	layout := structs[(*object.Type)(class.Elem().FieldByName("native").UnsafePointer())]
	switch {
	case typ == object.IntType || typ == object.FloatType: // it may be only the tag of an unboxed number
	case layout == reflect.TypeFor[object.Type]():
		h.follow(reflect.NewAt(layout, at))
	case layout != nil:
		h.pending = append(h.pending, reflect.NewAt(layout, at).Elem())
	default:
		size := int(reflect.Indirect(class.Elem().FieldByName("layout")).FieldByName("size").Int())
		h.pending = append(h.pending, reflect.NewAt(reflect.ArrayOf(size, reflect.TypeFor[byte]()), at).Elem())
	}
	if typ.HasAttrs() && !head.IsShared() {
		h.pending = append(h.pending, reflect.ValueOf(head.Value().Attrs()).Elem())
	}
}

func TestCopiesAtOnceLeaveTheirTemplateUnchanged(t *testing.T) {
	tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{}, "import dataclasses, json, re\n"+string(must(os.ReadFile("testdata/copies/likeness.py"))))
	image := reflect.ValueOf(tpl).Elem().FieldByName("template").Elem().FieldByName("image").FieldByName("v").UnsafePointer()
	root, seed := reflect.ValueOf((*object.Image)(image)), maphash.MakeSeed()
	before := hashHeap(seed, root)
	if before["object.Dict"] == 0 || before["vm.Function"] == 0 {
		t.Fatalf("the hash covers only %v", before)
	}
	var group sync.WaitGroup
	start := make(chan struct{})
	for i := range 64 {
		group.Go(func() {
			<-start
			in, err := tpl.NewInterpreter(t.Context(), []interp.Config{{}, {}, {}, eagerly}[i%4])
			if err == nil {
				defer in.Close()
				err = in.Exec(t.Context(), `
Point = dataclasses.make_dataclass("Point", ["x"])
assert re.sub(r"\d", "n", json.dumps(dataclasses.asdict(Point(1)), indent=1)) == '{\n "x": n\n}'
for name in observers.keys() - {"every_dict_operation", "untouched_objects_end_during_a_wait"}: observe(name)`)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	close(start)
	group.Wait()
	for kind, sum := range hashHeap(seed, root) {
		if sum != before[kind] {
			t.Errorf("some %s of the template has changed", kind)
		}
	}
}
