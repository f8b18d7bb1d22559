package dbapi

import (
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/warnings"
)

//py:type sqlite3.Connection subclassable attrs=addConnectionAttributes
//py:doc A connection to an SQLite database.
type connection struct {
	object.Header
	session       *session // nil once it is closed
	isInitialized bool
	thread        int64 // the only one that may use it, or 0 for any

	control     control
	isolation   isolation
	detection   int32
	rowFactory  object.Value
	textFactory object.Value
}

//py:init Connection(database, timeout=5.0, detect_types=0, isolation_level="", check_same_thread=True, factory=?, cached_statements=128, uri=False, *, autocommit=-1)
func (c *connection) init(t *object.Thread, database object.Value, timeout float64, detection int32, level isolation,
	checksThread bool, _ object.Value, cacheSize int32, _ bool, mode control,
) error {
	if err := t.Audit("sqlite3.connect", database); err != nil {
		return err
	}
	name, err := t.FSEncode(database)
	if err != nil {
		return err
	}
	if c.isInitialized = false; c.session.isOpen() && c.session.leases.all > 0 {
		c.session = nil // it ends with the last of its cursors
	} else if err := c.release(t); err != nil {
		return err
	}
	const longestWait = 1e6 // seconds, which SQLite can count in milliseconds
	s, err := openSession(t, name, time.Duration(min(max(timeout, 0), longestWait)*float64(time.Second)), int(cacheSize))
	if err != nil {
		return err
	}
	c.session, c.isInitialized, c.thread = s, true, 0
	c.control, c.isolation, c.detection = mode, level, detection
	c.rowFactory, c.textFactory = object.None, object.StrType.Value()
	if t.Track(c.Value()); checksThread {
		c.thread = t.Interp.ThreadIdent(t.Sched)
	}
	if err := t.Audit("sqlite3.connect/handle", c.Value()); err != nil || mode != alwaysInTransaction {
		return err
	}
	return s.exec(t, "BEGIN")
}

func (c *connection) checkThread(t *object.Thread) error {
	if own := t.Interp.ThreadIdent(t.Sched); c.thread != 0 && c.thread != own {
		return t.Errorf(programmingError, "SQLite objects created in a thread can only be used in that same thread. "+
			"The object was created in thread id %d and this is thread id %d.", c.thread, own)
	}
	return nil
}

func (c *connection) checkInitialized(t *object.Thread) error {
	if !c.isInitialized {
		return t.Errorf(programmingError, "Base Connection.__init__ not called.")
	}
	return nil
}

// opened returns the session of an open connection, to any thread.
func (c *connection) opened(t *object.Thread) (*session, error) {
	if c.session.isOpen() {
		return c.session, nil
	}
	if err := c.checkInitialized(t); err != nil {
		return nil, err
	}
	return nil, errClosed(t)
}

// usable returns the session of an open connection, to a thread that may use it.
func (c *connection) usable(t *object.Thread) (*session, error) {
	if err := c.checkThread(t); err != nil {
		return nil, err
	}
	return c.opened(t)
}

// settled is usable, after ending the cursors and blobs that have been dropped.
func (c *connection) settled(t *object.Thread) (*session, error) {
	if c.session.isOpen() {
		c.session.endDroppedLeases(t)
	}
	return c.usable(t)
}

// use is session.use for a connection that may be used.
func (c *connection) use(t *object.Thread, f func(*session) error) error {
	s, err := c.usable(t)
	if err != nil {
		return err
	}
	return s.use(t, func() error { return f(s) })
}

//py:method close()
//py:doc Close the connection. Changes that were not committed are lost.
func (c *connection) close(t *object.Thread) error {
	if err := c.checkThread(t); err != nil {
		return err
	}
	if err := c.checkInitialized(t); err != nil {
		return err
	}
	if c.Value().Is(connectionType) {
		t.Untrack(c.Value())
	}
	return c.release(t)
}

// release closes the session, or leaves that to a statement that is running.
func (c *connection) release(t *object.Thread) (err error) {
	s := c.session
	if s == nil {
		return nil
	}
	defer t.Release(t.Hold(s.Value()))
	if s.isOpen() && s.user == nil && c.control == alwaysInTransaction && !t.Interp.Finalizing {
		err = s.finish(t, "ROLLBACK") // closing does that too, but no trace would show it
		t.HoldError(err)
	}
	c.session = nil
	s.close(t)
	return err
}

//py:slot Finalize
func (c *connection) finalize(t *object.Thread) error {
	if !c.session.isOpen() {
		return nil
	}
	var err error
	if !warnings.IsIgnored(t, object.ResourceWarning) {
		var message string
		if message, err = t.Sprintf("unclosed database in %s", c.Value()); err == nil {
			_, err = t.CallImported("_warnings", names.warn, t.Text(message), object.ResourceWarning.Value(), object.Int(1), c.Value())
		}
	}
	if object.Matches(err, object.Warning) {
		t.Unraisable(err, "Exception ignored while finalizing database connection", c.Value())
	}
	c.session.noteEnd(t)
	return c.release(t)
}

//py:method cursor(factory=?)
//py:doc Return a new cursor.
func (c *connection) newCursor(t *object.Thread, factory object.Value) (u *cursor, err error) {
	if _, err := c.usable(t); err != nil {
		return nil, err
	}
	if factory.IsNull() {
		u = object.New[cursor](t, cursorType)
		err = u.init(t, c)
	} else if made, failure := t.Call(factory, c.Value()); failure != nil {
		err = failure
	} else if u, _ = asCursor(made); !made.IsA(cursorType) {
		err = t.TypeErrorf("factory must return a cursor, not %s", made.TypeName())
	}
	if err == nil && !c.rowFactory.IsAbsent() {
		u.rowFactory = c.rowFactory
	}
	return u, err
}

//py:method execute(sql, parameters=(), /)
//py:doc Run one SQL statement on a new cursor, and return that.
func (c *connection) execute(t *object.Thread, sql *object.Str, parameters object.Value) (*cursor, error) {
	u, err := c.newCursor(t, object.Null)
	if err != nil {
		return nil, err
	}
	return u.execute(t, sql, parameters)
}

//py:method executemany(sql, parameters, /)
//py:doc Run one SQL statement for each set of parameters on a new cursor, and return that.
func (c *connection) executeMany(t *object.Thread, sql *object.Str, sets object.Value) (*cursor, error) {
	u, err := c.newCursor(t, object.Null)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(u.Value()))
	return u.executeMany(t, sql, sets)
}

//py:method executescript(sql_script, /)
//py:doc Run any number of SQL statements on a new cursor, and return that.
func (c *connection) executeScript(t *object.Thread, script *object.Str) (*cursor, error) {
	u, err := c.newCursor(t, object.Null)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(u.Value()))
	return u.executeScript(t, script)
}

//py:slot Call
func (c *connection) call(t *object.Thread, args object.Args) (object.Value, error) {
	s, err := c.usable(t)
	switch {
	case err != nil:
		return object.Null, err
	case args.Keywords != nil:
		return object.Null, t.TypeErrorf("sqlite3.Connection() takes no keyword arguments")
	case len(args.Values) != 1:
		return object.Null, t.TypeErrorf("function takes exactly 1 argument (%d given)", len(args.Values))
	}
	sql, ok := object.AsStr(args.Values[0])
	if !ok {
		return object.Null, t.TypeErrorf("argument 1 must be str, not %s", args.Values[0].TypeName())
	}
	defer t.Release(t.Hold(s.Value()))
	compiled, err := s.acquire(t, sql)
	if err != nil {
		return object.Null, err
	}
	t.Hold(compiled.Value())
	return compiled.Value(), s.use(t, compiled.release)
}

//py:getter __text_signature__
func (*connection) textSignature() string { return "(sql, /)" }

//py:method interrupt()
//py:doc Make the statements that are running fail. Any thread may call it.
func (c *connection) interrupt(t *object.Thread) error {
	s, err := c.opened(t)
	if err == nil {
		s.conn.Interrupt()
	}
	return err
}

//py:method iterdump(*, filter=None)
//py:doc Return an iterator over SQL statements that would make the database again.
func (c *connection) iterDump(t *object.Thread, filter object.Value) (object.Value, error) {
	if _, err := c.opened(t); err != nil {
		return object.Null, err
	}
	dump, err := t.ImportAttr("sqlite3.dump", names._iterdump)
	if err != nil {
		return object.Null, err
	}
	return t.CallVector(dump, []object.Value{c.Value(), filter}, t.NewTuple(names.filter.Value()))
}

//py:getter total_changes
func (c *connection) totalChanges(t *object.Thread) (int64, error) {
	s, err := c.opened(t)
	if err != nil {
		return 0, err
	}
	return s.conn.TotalChanges(), nil
}

func errDeleting(t *object.Thread, what string) error {
	return t.Errorf(object.AttributeError, "cannot delete %sattribute", what)
}

//py:getter row_factory
func (c *connection) getRowFactory() object.Value { return c.rowFactory.Or(object.None) }

//py:setter row_factory
func (c *connection) setRowFactory(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return errDeleting(t, "row_factory ")
	}
	c.rowFactory = v
	return nil
}

//py:getter text_factory
func (c *connection) getTextFactory() object.Value { return c.textFactory.Or(object.None) }

//py:setter text_factory
func (c *connection) setTextFactory(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return errDeleting(t, "text_factory ")
	}
	c.textFactory = v
	return nil
}

//py:method setlimit(category, limit, /)
//py:doc Set one of SQLite's limits, unless limit is negative, and return what it was.
func (c *connection) setLimit(t *object.Thread, category, limit int32) (before int32, err error) {
	err = c.use(t, func(s *session) error {
		if before = s.conn.Limit(category, limit); before < 0 {
			return t.Errorf(programmingError, "'category' is out of bounds")
		}
		return nil
	})
	return before, err
}

//py:method getlimit(category, /)
//py:doc Return one of SQLite's limits.
func (c *connection) getLimit(t *object.Thread, category int32) (int32, error) {
	return c.setLimit(t, category, -1)
}

//py:method setconfig(op, enable=True, /)
//py:doc Turn one of the options SQLITE_DBCONFIG_* on or off.
func (c *connection) setConfig(t *object.Thread, option int32, enable bool) error {
	var value int32
	if enable {
		value = 1
	}
	isOn, err := c.configure(t, option, value)
	if err == nil && isOn != enable {
		return t.Errorf(operationalError, "Unable to set config")
	}
	return err
}

//py:method getconfig(op, /)
//py:doc Return whether one of the options SQLITE_DBCONFIG_* is on.
func (c *connection) getConfig(t *object.Thread, option int32) (bool, error) {
	return c.configure(t, option, -1)
}

func (c *connection) configure(t *object.Thread, option, value int32) (isOn bool, err error) {
	err = c.use(t, func(s *session) (err error) {
		if nameOf(configOptions, option) == "" {
			return t.ValueErrorf("unknown config 'op': %d", option)
		}
		isOn, err = s.conn.Configure(option, value)
		return err
	})
	return isOn, err
}
