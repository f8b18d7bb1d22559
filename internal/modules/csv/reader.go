package csv

import "github.com/subpy/subpy/internal/engine/object"

//py:type _csv.reader iterator
//py:doc An iterator over the records in lines of CSV, each as a list.
type reader struct {
	object.Header
	lines   object.Value
	dialect *dialect `py:"dialect"`
	count   int      `py:"line_num"`
	parser  parser   `walk:"more" copy:"more"`
	records int      // how many have been started
}

func (r *reader) walkMore(w *object.Walker) {
	w.Charge(cap(r.parser.text) + object.SliceSize(r.parser.fields))
}

//py:function reader(iterable, dialect=?, /, **fmtparams)
//py:doc (iterable, /, dialect='excel', **fmtparams)
//py:doc --
//py:doc Return an iterator over the records in some lines of text.
func newReader(t *object.Thread, iterable, base object.Value, settings *object.Dict) (*reader, error) {
	lines, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(lines))
	d, err := deriveDialect(t, base, settings)
	if err != nil {
		return nil, err
	}
	return &reader{Header: t.Header(readerType), lines: lines, dialect: d, parser: parser{syntax: &d.syntax}}, nil
}

//py:slot Next
func (r *reader) next(t *object.Thread) (object.Value, error) {
	r.parser.reset()
	r.records++
	for record, complete := r.records, false; !complete; {
		line, err := t.Next(r.lines)
		switch {
		case err != nil:
		case r.records != record:
			err = t.Errorf(csvError, "iterator has already advanced the reader")
		case line.IsNull():
			if complete, err = r.parser.finish(); !complete {
				return object.Null, raise(t, err)
			}
		default:
			complete, err = r.feed(t, line)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return r.row(t)
}

func (r *reader) feed(t *object.Thread, line object.Value) (complete bool, err error) {
	s, ok := object.AsStr(line)
	if !ok {
		return false, t.Errorf(csvError, "iterator should return strings, not %s (the file should be opened in text mode)", line.TypeName())
	}
	p := &r.parser
	if p.text, err = t.GrowBytes(p.text, len(s.Text())+1); err != nil {
		return false, err
	}
	if err := t.ReserveItems(len(p.fields)+s.Len(), object.ValueSize); err != nil { // any character may end a field
		return false, err
	}
	r.count++
	p.fieldLimit = stateOf(t).fieldLimit
	if complete, err = p.feed(s.Text()); complete || err != nil {
		return complete, raise(t, err)
	}
	return false, t.Poll()
}

// row converts the parsed record.
func (r *reader) row(t *object.Thread) (_ object.Value, err error) {
	p := &r.parser
	row, start := t.MakeList(len(p.fields)), 0
	row.Items = row.Items[:0]
	defer t.Release(t.Hold(row.Value()))
	for _, f := range p.fields {
		item := t.BuiltStr(p.text[start:f.end]).Value()
		switch isEmpty := start == f.end; {
		case f.quoted:
		case isEmpty && p.emptyIsNone():
			item = object.None
		case !isEmpty && p.bareIsNumber():
			if item, err = t.Call(object.FloatType.Value(), item); err != nil {
				return object.Null, err
			}
		}
		row.Append(t, item)
		start = f.end
	}
	return row.Value(), nil
}

// Between rows, a parser holds only room for the next.
func (r *reader) relinkMore(*object.Copier) { r.parser = parser{syntax: &r.dialect.syntax} }
