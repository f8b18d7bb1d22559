package dbapi

import (
	"cmp"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type sqlite3.Cursor subclassable weakref iterator
//py:doc A database cursor, which runs statements and iterates over their rows.
type cursor struct {
	object.Header
	connection  *connection   `py:"connection"`
	description *object.Tuple `py:"description"`
	lastRowID   object.Value  `py:"lastrowid"`
	rowCount    int64         `py:"rowcount"`
	rowFactory  object.Value  `py:"row_factory,writable"`
	arraySize   int

	rows       *lease
	converters []object.Value // for each column, if types are detected; null where there is none
	isBusy     bool
	isClosed   bool
}

//py:init Cursor(connection, /)
func (u *cursor) init(t *object.Thread, c *connection) error {
	if err := u.checkIdle(t); err != nil {
		return err
	}
	if err := c.checkThread(t); err != nil {
		return err
	}
	if err := u.rows.release(t); err != nil {
		return err
	}
	u.connection, u.description, u.rows, u.converters = c, nil, nil, nil
	u.lastRowID, u.rowFactory, u.rowCount, u.arraySize = object.None, object.None, -1, 1
	return nil
}

func (u *cursor) checkIdle(t *object.Thread) error {
	if u.isBusy {
		return t.Errorf(programmingError, "Recursive use of cursors not allowed.")
	}
	return nil
}

func (u *cursor) checkInitialized(t *object.Thread) error {
	if u.connection == nil {
		return t.Errorf(programmingError, "Base Cursor.__init__ not called.")
	}
	return u.checkIdle(t)
}

// session returns the session of a cursor that may be used.
func (u *cursor) session(t *object.Thread) (*session, error) {
	if u.isClosed {
		return nil, t.Errorf(programmingError, "Cannot operate on a closed cursor.")
	}
	if err := u.checkInitialized(t); err != nil {
		return nil, err
	}
	return u.connection.usable(t)
}

// withStatement ends the cursor's last statement, and calls run with the next. That is released unless run leases it.
func (u *cursor) withStatement(t *object.Thread, sql *object.Str, run func(*session, *statement) error) error {
	s, err := u.session(t)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(u.Value(), s.Value()))
	u.isBusy = true
	defer func() { u.isBusy = false }()
	if err := u.rows.release(t); err != nil {
		return err
	}
	u.rows, u.description, u.rowCount = nil, nil, -1
	next, err := s.acquire(t, sql)
	if err != nil {
		return err
	}
	t.Hold(next.Value())
	if next.changesRows {
		u.rowCount = 0
	}
	if err = run(s, next); err != nil {
		t.HoldError(err)
		if u.rowCount = -1; u.rows == nil && next.isInUse {
			u.rows = s.newLease(t, false)
			u.rows.statement = next
		}
		u.rows.abandon(t)
		u.rows = nil
	}
	return err
}

// getReady does all that comes before a statement is run.
func (u *cursor) getReady(t *object.Thread, s *session, next *statement) error {
	if err := s.beforeRunning(t, next); err != nil || !next.changesRows {
		return err
	}
	return u.connection.beginImplicitly(t, s)
}

//py:method execute(sql, parameters=(), /)
//py:doc Run one SQL statement.
func (u *cursor) execute(t *object.Thread, sql *object.Str, parameters object.Value) (*cursor, error) {
	return u, u.withStatement(t, sql, func(s *session, next *statement) error {
		if err := u.getReady(t, s, next); err != nil {
			return err
		}
		var room [8]core.Value
		values, err := appendParameters(t, room[:0], next, parameters)
		if err != nil {
			return err
		}
		return s.use(t, func() error { return u.start(t, s, next, values) })
	})
}

// start belongs inside session.use.
func (u *cursor) start(t *object.Thread, s *session, next *statement, parameters []core.Value) error {
	s.noteSnapshot()
	hasRow, err := next.start(parameters)
	if err == nil {
		err = u.describe(t, next)
	}
	if err != nil || s.HasFailed() {
		return err
	}
	if !next.compiled.IsEmpty() {
		u.lastRowID = object.Int(s.conn.LastRowID())
	}
	if hasRow {
		u.rows = s.newLease(t, !next.compiled.IsReadOnly)
		u.rows.statement = next
		return nil
	}
	u.count(s, next)
	_ = next.release() // it has run to its end, so that cannot fail
	return nil
}

func (u *cursor) describe(t *object.Thread, next *statement) error {
	if err := next.describe(t, u.connection.detection); err != nil {
		return err
	}
	u.description, u.converters = next.description, u.converters[:0]
	for _, typeNames := range next.typeNames {
		converter := object.Null
		for _, name := range typeNames {
			if name != nil && converter.IsNull() {
				converter = stateKey.Get(t).converters.GetStr(name)
			}
		}
		u.converters = append(u.converters, converter)
	}
	return nil
}

func (u *cursor) count(s *session, finished *statement) {
	if finished.changesRows {
		u.rowCount += s.conn.Changes()
	}
}

//py:method executemany(sql, seq_of_parameters, /)
//py:doc Run one SQL statement that changes rows, for each set of parameters.
func (u *cursor) executeMany(t *object.Thread, sql *object.Str, sets object.Value) (*cursor, error) {
	if _, err := u.session(t); err != nil {
		return nil, err
	}
	iterator, err := t.Iter(sets)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(iterator))
	return u, u.withStatement(t, sql, func(s *session, next *statement) error {
		if !next.changesRows {
			return t.Errorf(programmingError, "executemany() can only execute DML statements.")
		}
		if err := u.getReady(t, s, next); err != nil {
			return err
		}
		room := make([]core.Value, 0, len(next.compiled.Parameters))
		for {
			parameters, err := t.Next(iterator)
			if err == nil && parameters.IsNull() {
				return s.use(t, next.release)
			}
			if err == nil {
				err = u.runOnce(t, s, next, parameters, room)
			}
			if err != nil {
				return err
			}
		}
	})
}

func (u *cursor) runOnce(t *object.Thread, s *session, next *statement, parameters object.Value, room []core.Value) error {
	defer t.Release(t.Hold(parameters))
	if err := t.Poll(); err != nil {
		return err
	}
	values, err := appendParameters(t, room, next, parameters)
	if err != nil {
		return err
	}
	return s.use(t, func() error {
		hasRow, err := next.start(values)
		for hasRow {
			hasRow, err = next.compiled.Step()
		}
		if err != nil {
			return err
		}
		u.count(s, next)
		return cmp.Or(u.describe(t, next), next.compiled.Reset())
	})
}

//py:method executescript(sql_script, /)
//py:doc Run any number of SQL statements.
func (u *cursor) executeScript(t *object.Thread, sql *object.Str) (*cursor, error) {
	script, err := cText(t, sql)
	if err != nil {
		return nil, err
	}
	s, err := u.session(t)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(s.Value()))
	if err := s.use(t, func() error { return s.checkLength(t, script) }); err != nil {
		return nil, err
	}
	if s.endDroppedLeases(t); u.connection.control == legacyControl {
		if err := u.connection.commit(t); err != nil {
			return nil, err
		}
	}
	return u, s.exec(t, script)
}

//py:method close()
//py:doc Close the cursor, and end its statement.
func (u *cursor) close(t *object.Thread) error {
	if err := u.checkInitialized(t); err != nil {
		return err
	}
	if _, err := u.connection.usable(t); err != nil {
		return err
	}
	u.isClosed = true
	return u.rows.release(t)
}

//py:method setinputsizes(sizes, /)
//py:doc Do nothing. DB-API 2.0 requires the method.
func (*cursor) setInputSizes(object.Value) {}

//py:method setoutputsize(size, column=None, /)
//py:doc Do nothing. DB-API 2.0 requires the method.
func (*cursor) setOutputSize(_, _ object.Value) {}
