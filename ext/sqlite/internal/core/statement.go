package core

import "github.com/subpy/subpy/ext/sqlite/internal/vfs"

// A Stmt is a compiled statement. One whose text had only spaces and comments does nothing.
type Stmt struct {
	conn *Conn
	p    int32
	// Parameters has the name of each parameter, with its prefix, or "" for a plain question mark.
	Parameters []string
	IsReadOnly bool
	// Verb is the first word, in lower case.
	Verb string
	// IsAlone says that no other statement followed in the text.
	IsAlone bool

	hasData bool // some text or blob is bound
}

// Prepare compiles the first statement of a text.
func (c *Conn) Prepare(sql string) (*Stmt, error) {
	sql = redirectAttached(sql)
	s := &Stmt{conn: c, Verb: firstWord(sql)}
	err := c.withTexts(func(p []int32) error {
		return c.failure(c.withResults(func(results int32) int32 {
			code := c.lib.Xsqlite3_prepare_v3(c.db, p[0], int32(len(sql))+1, 0, results, results+4)
			if code == 0 {
				s.p, s.IsAlone = c.word(results), skipSpace(sql[c.word(results+4)-p[0]:]) == ""
			}
			return code
		}))
	}, sql)
	if err != nil {
		return nil, err
	}
	if s.IsReadOnly = c.lib.Xsqlite3_stmt_readonly(s.p) != 0; s.p != 0 {
		c.statements[s.p] = s
	}
	s.Parameters = make([]string, c.lib.Xsqlite3_bind_parameter_count(s.p))
	for i := range s.Parameters {
		s.Parameters[i] = string(c.text(c.lib.Xsqlite3_bind_parameter_name(s.p, int32(i+1))))
	}
	return s, nil
}

// IsEmpty reports whether the statement does nothing.
func (s *Stmt) IsEmpty() bool { return s.p == 0 }

// Bind sets a parameter. They count from 0.
func (s *Stmt) Bind(i int, v Value) error {
	c, number := s.conn, int32(i+1)
	switch v.Type {
	case Null:
		return c.failure(c.lib.Xsqlite3_bind_null(s.p, number))
	case Integer:
		return c.failure(c.lib.Xsqlite3_bind_int64(s.p, number, v.Integer))
	case Real:
		return c.failure(c.lib.Xsqlite3_bind_double(s.p, number, v.Real))
	case Text, Binary:
	}
	if s.Verb == "attach" && v.Type == Text {
		v.Data, _ = redirectSharedMemory(v.Data)
	}
	p := c.copyIn(v.Data)
	if p == 0 {
		return errNoMemory()
	}
	if s.hasData = true; v.Type == Text {
		return c.failure(c.lib.Xsqlite3_bind_text_go(s.p, number, p, int64(len(v.Data))))
	}
	return c.failure(c.lib.Xsqlite3_bind_blob_go(s.p, number, p, int64(len(v.Data))))
}

// Step runs the statement up to its next row, and reports whether there is one.
func (s *Stmt) Step() (bool, error) {
	if s.p == 0 {
		return false, nil
	}
	code := s.conn.lib.Xsqlite3_step(s.p)
	var err error
	if vfs.Code(code) != vfs.Row && vfs.Code(code) != vfs.Done {
		err = s.conn.failure(code)
	}
	if s.conn.isMisordered {
		s.conn.lib.Xsqlite3_reset(s.p)
		s.conn.undoMisordered(!s.IsReadOnly)
		return false, err
	}
	return vfs.Code(code) == vfs.Row, err
}

// Reset makes the statement ready to run again, and frees its parameters. That commits a write that is in no transaction.
func (s *Stmt) Reset() error {
	c := s.conn
	err := c.failure(c.lib.Xsqlite3_reset(s.p))
	if s.hasData {
		s.hasData = false
		c.lib.Xsqlite3_clear_bindings(s.p)
	}
	return err
}

// Close frees the statement.
func (s *Stmt) Close() {
	p := s.p
	s.p = 0
	delete(s.conn.statements, p)
	s.conn.lib.Xsqlite3_finalize(p)
}

// Generation changes when the statement is compiled again, as its columns then may.
func (s *Stmt) Generation() int32 {
	const recompilations = 5
	if s.p == 0 {
		return 0
	}
	return s.conn.lib.Xsqlite3_stmt_status(s.p, recompilations, 0)
}

// Width returns the number of columns.
func (s *Stmt) Width() int { return int(s.conn.lib.Xsqlite3_column_count(s.p)) }

// Name returns the name of a column.
func (s *Stmt) Name(i int) (string, error) {
	p := s.conn.lib.Xsqlite3_column_name(s.p, int32(i))
	if p == 0 {
		return "", errNoMemory()
	}
	return string(s.conn.text(p)), nil
}

// DeclaredType returns the type that a column has in its table, or "".
func (s *Stmt) DeclaredType(i int) string {
	return string(s.conn.text(s.conn.lib.Xsqlite3_column_decltype(s.p, int32(i))))
}

// Column returns a value of the present row. With asBytes, anything but NULL is converted to Binary.
func (s *Stmt) Column(i int, asBytes bool) (Value, error) {
	return s.conn.read(s.conn.lib.Xsqlite3_column_value(s.p, int32(i)), asBytes)
}
