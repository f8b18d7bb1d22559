package dbapi

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// A control is a value of the attribute autocommit.
type control int

const (
	legacyControl       control = -1 // a statement that changes rows begins a transaction, as isolation_level says
	alwaysInTransaction control = 0
	neverInTransaction  control = 1 // unless the SQL says BEGIN
)

func toControl(t *object.Thread, v object.Value) (control, error) {
	switch {
	case v == object.True:
		return neverInTransaction, nil
	case v == object.False:
		return alwaysInTransaction, nil
	case v.IsInt() && object.CompareInts(v, object.Int(legacyControl)) == 0:
		return legacyControl, nil
	}
	return 0, t.ValueErrorf("autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL")
}

// An isolation is a value of the attribute isolation_level, as the statement that begins a transaction. It is "" for None.
type isolation string

const begin = "BEGIN "

func toIsolation(t *object.Thread, v object.Value) (isolation, error) {
	if v.IsNone() {
		return "", nil
	}
	s, ok := object.AsStr(v)
	if !ok {
		return "", t.TypeErrorf("isolation_level must be str or None")
	}
	text, err := cText(t, s)
	if err != nil {
		return "", err
	}
	for _, level := range [...]string{"", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"} {
		if s.IsASCII() && strings.EqualFold(text, level) {
			return isolation(begin + level), nil
		}
	}
	return "", t.ValueErrorf("isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'")
}

func (c *connection) beginImplicitly(t *object.Thread, s *session) error {
	if c.control != legacyControl || c.isolation == "" {
		return nil
	}
	return s.begin(t, string(c.isolation))
}

// begin runs a statement that begins a transaction, unless one is open.
func (s *session) begin(t *object.Thread, sql string) error {
	return s.use(t, func() error {
		if s.conn.InTransaction() {
			return nil
		}
		s.noteSnapshot()
		return s.conn.Exec(sql)
	})
}

// finish runs COMMIT or ROLLBACK, if a transaction is open.
func (s *session) finish(t *object.Thread, sql string) error {
	return s.use(t, func() error {
		if !s.conn.InTransaction() {
			return nil
		}
		return s.conn.Exec(sql)
	})
}

func (c *connection) finish(t *object.Thread, sql string) error {
	s, err := c.usable(t)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(s.Value()))
	if s.leases.writing > 0 {
		s.endDroppedLeases(t)
	}
	switch c.control {
	case legacyControl:
		return s.finish(t, sql)
	case alwaysInTransaction:
		if err := s.exec(t, sql); err != nil {
			return err
		}
		return s.begin(t, "BEGIN")
	default:
		return nil
	}
}

//py:method commit()
//py:doc Commit the transaction, if one is open.
func (c *connection) commit(t *object.Thread) error { return c.finish(t, "COMMIT") }

//py:method rollback()
//py:doc Roll back the transaction, if one is open.
func (c *connection) rollBack(t *object.Thread) error { return c.finish(t, "ROLLBACK") }

//py:method __enter__()
func (c *connection) enter(t *object.Thread) (*connection, error) {
	_, err := c.opened(t)
	return c, err
}

//py:method __exit__(type, value, traceback, /)
//py:doc Commit the transaction, or roll it back if there was an exception or it cannot be committed.
func (c *connection) exit(t *object.Thread, class, value, traceback object.Value) (bool, error) {
	if !class.IsNone() || !value.IsNone() || !traceback.IsNone() {
		return false, c.rollBack(t)
	}
	err := c.commit(t)
	if err == nil {
		return false, nil
	}
	defer t.Release(t.HoldError(err))
	if second := c.rollBack(t); second != nil {
		failure := t.Exception(second)
		failure.Context = t.Exception(err)
		return false, failure
	}
	return false, err
}

//py:getter in_transaction
func (c *connection) inTransaction(t *object.Thread) (bool, error) {
	s, err := c.opened(t)
	return err == nil && s.conn.InTransaction(), err
}

//py:getter isolation_level
func (c *connection) getIsolation(t *object.Thread) (object.Value, error) {
	if _, err := c.opened(t); err != nil || c.isolation == "" {
		return object.None, err
	}
	return t.Text(string(c.isolation[len(begin):])), nil
}

//py:setter isolation_level
func (c *connection) setIsolation(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return errDeleting(t, "")
	}
	level, err := toIsolation(t, v)
	if err != nil {
		return err
	}
	if c.isolation = level; level == "" {
		return c.commit(t)
	}
	return nil
}

//py:getter autocommit
func (c *connection) getControl(t *object.Thread) (object.Value, error) {
	if _, err := c.usable(t); err != nil || c.control == legacyControl {
		return object.Int(legacyControl), err
	}
	return object.Bool(c.control == neverInTransaction), nil
}

//py:setter autocommit
func (c *connection) setControl(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return errDeleting(t, "autocommit ")
	}
	mode, err := toControl(t, v)
	if err != nil {
		return err
	}
	s, err := c.settled(t)
	if err != nil {
		return err
	}
	switch c.control = mode; mode {
	case neverInTransaction:
		return s.finish(t, "COMMIT")
	case alwaysInTransaction:
		return s.begin(t, "BEGIN")
	default:
		return nil
	}
}
