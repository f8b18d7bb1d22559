package csv

import (
	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _csv.writer
//py:doc Writes rows to a file as lines of CSV.
type writer struct {
	object.Header
	write   object.Value
	dialect *dialect `py:"dialect"`
	spare   []byte   `copy:"reset"` // the last record's buffer; nil while in use, since a cell's __str__ may write too
}

//py:function writer(fileobj, dialect=?, /, **fmtparams)
//py:doc (fileobj, /, dialect='excel', **fmtparams)
//py:doc --
//py:doc Return an object that writes rows to a file.
func newWriter(t *object.Thread, file, base object.Value, settings *object.Dict) (*writer, error) {
	write, err := t.LookupAttr(file, names.write)
	if err != nil {
		return nil, err
	}
	if write.IsNull() || !write.IsCallable() {
		return nil, t.TypeErrorf(`argument 1 must have a "write" method`)
	}
	defer t.Release(t.Hold(write))
	d, err := deriveDialect(t, base, settings)
	if err != nil {
		return nil, err
	}
	return &writer{Header: t.Header(writerType), write: write, dialect: d}, nil
}

//py:method writerow(row, /)
//py:doc Write one row, and return what the file's write method did.
func (w *writer) writeRow(t *object.Thread, row object.Value) (object.Value, error) {
	cells, err := t.Iter(row)
	if object.Matches(err, object.TypeError) {
		return object.Null, t.Errorf(csvError, "iterable expected, not %s", row.TypeName())
	} else if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(cells))
	r := record{syntax: &w.dialect.syntax, text: w.spare[:0]}
	w.spare = nil
	for {
		cell, err := t.Next(cells)
		if err != nil {
			return object.Null, err
		}
		if cell.IsNull() {
			break
		}
		if err := addCell(t, &r, cell); err != nil {
			return object.Null, err
		}
	}
	err = r.finish()
	if w.spare = r.text; err != nil {
		return object.Null, raise(t, err)
	}
	return t.Call(w.write, t.BuiltStr(r.text).Value())
}

func addCell(t *object.Thread, r *record, cell object.Value) (err error) {
	text, kind := "", noneCell
	if s, ok := object.AsStr(cell); ok {
		text, kind = s.Text(), stringCell
	} else if !cell.IsNone() {
		if kind = otherCell; cell.IsNumber() {
			kind = numberCell
		}
		defer t.Release(t.Hold(cell))
		if text, err = t.StrText(cell); err != nil {
			return err
		}
	}
	if r.text, err = t.GrowBytes(r.text, 2*len(text)+len(`,""`)); err != nil {
		return err
	}
	m := pace.Meter{Poller: t}
	if err := r.add(text, kind, &m); m.Err != nil {
		return m.Err
	} else if err != nil {
		return raise(t, err)
	}
	return t.Poll()
}

//py:method writerows(rows, /)
//py:doc Write each of some rows.
func (w *writer) writeRows(t *object.Thread, rows object.Value) error {
	for row, err := range t.Items(rows) {
		if err == nil {
			_, err = w.writeRow(t, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
