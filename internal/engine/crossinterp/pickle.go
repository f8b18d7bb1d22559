package crossinterp

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// pickled is a value as pickle wrote it.
type pickled struct {
	data string
	// script is the sender's main script, which defines what data takes from __main__. It may be empty.
	script string
	// queues are those that data is known to name by id, which another family could not otherwise open.
	queues []*Queue
}

func (p *packer) pickle(v object.Value) (piece, error) {
	t := p.t
	result, err := t.CallImported("pickle", names.dumps, v)
	if err != nil {
		return nil, err
	}
	data, ok := object.AsBytes(result)
	if !ok {
		return nil, t.TypeErrorf("pickle.dumps() returned %s, not bytes", result.TypeName())
	}
	p.isActive = true
	copied := pickled{data: p.clone(data.Data()), queues: p.queues}
	if globals, err := MainGlobals(t); err == nil && strings.Contains(copied.data, "__main__") {
		if file, ok := object.AsStr(globals.GetStr(names.__file__).Or(object.None)); ok {
			copied.script = p.clone(file.Text())
		}
	}
	return copied, nil
}

func (p pickled) open(o *opener) (object.Value, error) {
	t := o.t
	for _, q := range p.queues {
		defer endLease(ExchangeOf(t).adopt(q))
	}
	data := t.NewBytes(p.data).Value()
	defer t.Release(t.Hold(data))
	v, err := t.CallImported("pickle", names.loads, data)
	if object.Matches(err, object.AttributeError) && p.script != "" {
		v, err = loadWithScript(t, data, p.script)
	}
	if object.Matches(err, object.ExceptionType) {
		err = NotShareable(t, err, "object could not be unpickled")
	}
	return v, err
}

//py:state
type standIn struct{ main *object.Module } // what the sender's script defines, once it has run here

var standInKey = object.NewStateKey[standIn]()

// loadWithScript unpickles data while the sender's script stands in for __main__. The script runs
// under another name, so that it skips what it guards with "if __name__ == '__main__'".
func loadWithScript(t *object.Thread, data object.Value, script string) (object.Value, error) {
	s := standInKey.Get(t)
	if s.main == nil {
		globals, err := t.CallImported("runpy", names.run_path, t.Text(script), object.None, t.Text("<fake __main__>"))
		if err != nil {
			return object.Null, err
		}
		main := t.NewModule(names.__main__)
		t.Hold(globals, main.Value())
		if err := main.Dict(t).Merge(t, globals); err != nil {
			return object.Null, err
		}
		s.main = main
	}
	modules := t.Interp.Modules
	own := modules.GetStr(names.__main__).Or(object.None)
	t.Hold(own)
	modules.SetStr(t, names.__main__, s.main.Value())
	defer modules.SetStr(t, names.__main__, own)
	return t.CallImported("pickle", names.loads, data)
}
