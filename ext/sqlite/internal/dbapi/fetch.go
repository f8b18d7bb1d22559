package dbapi

import (
	"math"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:slot Next
func (u *cursor) next(t *object.Thread) (object.Value, error) {
	if _, err := u.session(t); err != nil || !u.rows.isHeld() {
		return object.Null, err
	}
	rows := u.rows
	items := t.MakeTuple(len(u.description.Items))
	defer t.Release(t.Hold(u.Value(), rows.Value(), items.Value()))
	u.isBusy = true
	err := u.fetch(t, rows, items.Items)
	switch u.isBusy = false; {
	case err != nil:
		return object.Null, err
	case u.rowFactory.IsAbsent():
		return items.Value(), nil
	case u.rowFactory == rowType.Value():
		return newRow(t, rowType, u, items).Value(), nil
	}
	return t.Call(u.rowFactory, u.Value(), items.Value())
}

// fetch reads the present row, and steps past it at once, so that the last row releases the database.
func (u *cursor) fetch(t *object.Thread, rows *lease, items []object.Value) error {
	s, textFactory := rows.session, u.connection.textFactory
	t.Hold(textFactory)
	var texts []int // the columns that are left to textFactory
	isRead := false
	err := s.use(t, func() (err error) {
		if !rows.isHeld() { // a finalizer has ended it meanwhile
			return t.Errorf(programmingError, "Cannot operate on a closed cursor.")
		}
		if texts, err = u.read(t, rows.statement.compiled, items, textFactory == object.StrType.Value()); err != nil {
			return err
		}
		isRead = true
		hasRow, err := rows.statement.compiled.Step()
		if err == nil && !hasRow {
			u.count(s, rows.statement)
			return rows.end(t)
		}
		return err
	})
	if err != nil {
		if t.HoldError(err); isRead {
			u.rowCount = -1
			rows.abandon(t)
		}
		return err
	}
	for _, i := range texts {
		if items[i], err = t.Call(textFactory, items[i]); err != nil {
			return err
		}
	}
	for i, converter := range u.converters {
		if !converter.IsAbsent() && !items[i].IsNone() {
			if items[i], err = t.Call(converter, items[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// read belongs inside session.use. It leaves as bytes what a converter or a text factory is to be given.
func (u *cursor) read(t *object.Thread, from *core.Stmt, items []object.Value, decodes bool) (texts []int, err error) {
	for i := range items {
		isConverted := i < len(u.converters) && !u.converters[i].IsAbsent()
		value, err := from.Column(i, isConverted)
		switch {
		case err != nil:
			return nil, err
		case isConverted && value.Data == "":
			value.Type = core.Null
		case value.Type == core.Text && !decodes:
			value.Type, texts = core.Binary, append(texts, i)
		}
		if items[i], err = fromSQL(t, value); err != nil {
			return nil, err
		}
		if items[i].IsNull() {
			const longest = 150
			name, _ := from.Name(i)
			message := "Could not decode to UTF-8 column '" + name + "' with text '" + value.Data[:min(len(value.Data), longest)] + "'"
			return nil, t.Errorf(operationalError, "%s", string([]rune(message)))
		}
	}
	return texts, nil
}

//py:method fetchone()
//py:doc Return the next row, or None.
func (u *cursor) fetchOne(t *object.Thread) (object.Value, error) {
	row, err := u.next(t)
	return row.Or(object.None), err
}

//py:method fetchmany(size=?)
//py:doc (size=1)
//py:doc --
//py:doc Return a list of the next rows: size of them, which is arraysize by default, or all that are left.
func (u *cursor) fetchMany(t *object.Thread, size object.Value) (*object.List, error) {
	most, err := toRowCount(t, size.Or(object.Int(u.arraySize)))
	if err != nil {
		return nil, err
	}
	return u.fetchList(t, most)
}

//py:method fetchall()
//py:doc Return a list of the rows that are left.
func (u *cursor) fetchAll(t *object.Thread) (*object.List, error) { return u.fetchList(t, math.MaxInt) }

func (u *cursor) fetchList(t *object.Thread, most int) (*object.List, error) {
	rows := t.NewList(nil)
	defer t.Release(t.Hold(rows.Value()))
	for range most {
		if err := t.Poll(); err != nil {
			return nil, err
		}
		row, err := u.next(t)
		if err != nil || row.IsNull() {
			return rows, err
		}
		if err := rows.Push(t, row); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func toRowCount(t *object.Thread, v object.Value) (int, error) {
	v, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	switch count, large := v.IntParts(); {
	case v.IntSign() < 0:
		return 0, t.ValueErrorf("Cannot convert negative int")
	case large != nil || count > math.MaxUint32:
		return 0, t.Errorf(object.OverflowError, "Python int too large to convert to C uint32_t")
	default:
		return int(count), nil
	}
}

//py:getter arraysize
func (u *cursor) getArraySize() int { return u.arraySize }

//py:setter arraysize
func (u *cursor) setArraySize(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return errDeleting(t, "arraysize ")
	}
	size, err := toRowCount(t, v)
	if err == nil {
		u.arraySize = size
	}
	return err
}
