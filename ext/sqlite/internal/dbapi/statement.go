package dbapi

import (
	"strings"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type sqlite3.Statement
type statement struct {
	object.Header
	compiled *core.Stmt `walk:"more" copy:"reset"`
	size     int        // of its text, which the cache keeps

	changesRows, isQuery bool
	isCached, isInUse    bool

	// These describe the columns, as they were in one generation of the compiled statement.
	generation  int32
	description *object.Tuple // nil if there is no column
	typeNames   [][2]*object.Str
}

func (s *statement) walkMore(w *object.Walker) {
	const perStatement, perParameter = 192, 16
	if s.compiled != nil {
		w.Charge(perStatement + s.size + perParameter*len(s.compiled.Parameters))
	}
}

// acquire returns a statement that nobody else is running. The caller must release it.
func (s *session) acquire(t *object.Thread, sql *object.Str) (*statement, error) {
	var cached *statement
	if s.cache != nil {
		if cached, _ = s.cache.Get(sql.Text()); cached != nil && !cached.isInUse {
			cached.isInUse = true
			return cached, nil
		}
	}
	text, err := utf8Text(t, sql)
	if err != nil {
		return nil, err
	}
	made := object.New[statement](t, statementType)
	defer t.Release(t.Hold(made.Value()))
	return made, s.use(t, func() error {
		if err := made.compile(t, s, text); err != nil {
			return err
		}
		if s.cache != nil && !s.cache.Contains(text) {
			made.isCached, made.size = true, len(text)
			s.cache.Add(text, made)
		}
		return nil
	})
}

func (s *session) checkLength(t *object.Thread, sql string) error {
	if len(sql) > int(s.conn.Limit(core.LimitSQLLength, -1)) {
		return t.Errorf(dataError, "query string is too large")
	}
	return nil
}

func (s *statement) compile(t *object.Thread, in *session, sql string) (err error) {
	if err := in.checkLength(t, sql); err != nil {
		return err
	}
	if strings.IndexByte(sql, 0) >= 0 {
		return t.Errorf(programmingError, "the query contains a null character")
	}
	if s.compiled, err = in.conn.Prepare(sql); err != nil {
		return err
	}
	if !s.compiled.IsAlone {
		s.compiled.Close()
		return t.Errorf(programmingError, "You can only execute one statement at a time.")
	}
	switch s.compiled.Verb {
	case "insert", "update", "delete", "replace":
		s.changesRows = true
	case "select", "with", "values":
		s.isQuery = s.compiled.IsReadOnly
	}
	s.isInUse, s.generation = true, -1
	return nil
}

// The methods below belong inside session.use.

func (s *statement) release() error {
	err := s.compiled.Reset()
	if s.isInUse = false; !s.isCached {
		s.compiled.Close()
	}
	return err
}

func (s *statement) uncache() {
	if s.isCached = false; !s.isInUse {
		s.compiled.Close()
	}
}

// start runs the statement up to its first row, and reports whether there is one.
func (s *statement) start(parameters []core.Value) (bool, error) {
	for i, v := range parameters {
		if err := s.compiled.Bind(i, v); err != nil {
			return false, err
		}
	}
	return s.compiled.Step()
}

// describe brings the description and the type names up to date.
func (s *statement) describe(t *object.Thread, detection int32) error {
	generation, width := s.compiled.Generation(), s.compiled.Width()
	if generation == s.generation {
		return nil
	}
	if s.description, s.typeNames = nil, nil; width > 0 {
		s.description = t.MakeTuple(width)
	}
	for i := range width {
		name, err := s.compiled.Name(i)
		if err != nil {
			return err
		}
		var inName, declared *object.Str
		if before, after, found := strings.Cut(name, "["); found && detection&parseColumnNames != 0 {
			name = strings.TrimSuffix(before, " ")
			if typeName, _, isClosed := strings.Cut(after, "]"); isClosed {
				inName = converterKey(t, typeName[strings.LastIndexByte(typeName, '[')+1:])
			}
		}
		if typeName := s.compiled.DeclaredType(i); typeName != "" && detection&parseDeclaredTypes != 0 {
			declared = converterKey(t, typeName[:strings.IndexAny(typeName+" ", " (")])
		}
		if detection != 0 {
			s.typeNames = append(s.typeNames, [2]*object.Str{inName, declared})
		}
		none := object.None
		s.description.Items[i] = t.Pack(t.Text(strings.ToValidUTF8(name, "\uFFFD")), none, none, none, none, none, none)
	}
	s.generation = generation
	return nil
}

func converterKey(t *object.Thread, typeName string) *object.Str {
	return t.NewStr(strings.ToUpper(strings.ToValidUTF8(typeName, "\uFFFD")))
}
