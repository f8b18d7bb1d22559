package interp

import (
	"context"
	"reflect"
	"sync"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// An Object is a handle that keeps a Python object alive, without copying it. A result or a parameter
// of type *Object gets a new handle. As an argument, one stands for its object, in the same interpreter only.
//
// Any goroutine may use an Object. It lasts until Release, or until its interpreter is closed.
type Object struct {
	table *handleTable
}

// Release lets the Python object go. It does not wait for the interpreter, and may be called again.
func (o *Object) Release() {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	delete(o.table.values, o)
}

// Invoke is [Call] for a method of an object, or with the empty name for the object itself.
func Invoke[T any](ctx context.Context, o *Object, method string, args ...any) (T, error) {
	return evaluate[T](ctx, o.table.owner, func(t *object.Thread) (object.Value, error) {
		v, err := o.valueIn(t)
		if err != nil {
			return object.Null, err
		}
		return invoke(t, v, method, args)
	})
}

func invoke(t *object.Thread, v object.Value, method string, args []any) (_ object.Value, err error) {
	if method != "" {
		if v, err = attributePath(t, v, method); err != nil {
			return object.Null, err
		}
	}
	return call(t, v, args)
}

var objectType = reflect.TypeFor[*Object]()

// A handleTable has the objects that Go holds in one interpreter.
//
//py:state
type handleTable struct {
	owner  *actor.Actor             `walk:"shared" copy:"reset"`
	mu     sync.Mutex               `copy:"reset"`
	values map[*Object]object.Value `walk:"more" copy:"reset"`
	bell   *bell                    `walk:"shared" copy:"reset"` // made on demand
}

var handleTableKey = object.NewStateKey[handleTable]()

func (table *handleTable) walkMore(w *object.Walker) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.owner != nil {
		w.Charge(table.owner.ErrandBytes())
	}
	for _, v := range table.values {
		w.Charge(handleSize)
		w.Value(v)
	}
}

const handleSize = 48

func newObject(t *object.Thread, v object.Value) *Object {
	table := handleTableKey.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.values == nil {
		table.owner, table.values = actor.Owning(t), map[*Object]object.Value{}
	}
	o := &Object{table}
	table.values[o] = v
	t.Charge(handleSize)
	return o
}

func (o *Object) valueIn(t *object.Thread) (object.Value, error) {
	if o.table != handleTableKey.Get(t) {
		return object.Null, &ValueError{Reason: "the Object belongs to another interpreter"}
	}
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	v, ok := o.table.values[o]
	if !ok {
		return object.Null, &ValueError{Reason: "the Object was released"}
	}
	return v, nil
}
