// Package dbapi is the module _sqlite3: the DB-API 2.0 objects around package core.
package dbapi

import (
	"slices"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _sqlite3.
var Module = &object.ModuleDef{
	Name:      "_sqlite3",
	Doc:       "The native part of sqlite3.",
	Functions: functions,
	Types:     append(exceptionClasses(), blobType, connectionType, cursorType, prepareProtocolType, rowType),
	Constants: addConstants,
	Init:      initModule,
}

// The bits of detect_types.
const (
	parseDeclaredTypes = 1 << iota
	parseColumnNames
)

func addConstants(add func(string, object.Value)) {
	const serialized = 3 // threads may share a connection and its cursors
	for _, c := range slices.Concat(resultCodes, actions, limitCategories, configOptions) {
		add(c.name, object.Int(c.value))
	}
	add("PARSE_DECLTYPES", object.Int(parseDeclaredTypes))
	add("PARSE_COLNAMES", object.Int(parseColumnNames))
	add("LEGACY_TRANSACTION_CONTROL", object.Int(legacyControl))
	add("sqlite_version", object.SharedStr(core.Version).Value())
	add("threadsafety", object.Int(serialized))
}

//py:state
type state struct {
	adapters, converters *object.Dict
	// adaptsBasicTypes says that a type which SQLite has of its own has been given an adapter.
	adaptsBasicTypes bool
	showsTracebacks  bool
	// writingLeases counts those of all open connections.
	writingLeases int
	// shared has data only while a connection is open, which answers for it.
	shared *vfs.Store `walk:"shared" copy:"reset"`
}

var stateKey = object.NewStateKey[state]()

func initModule(t *object.Thread, m *object.Module) error {
	s := stateKey.Get(t)
	s.adapters, s.converters = t.NewDict(), t.NewDict()
	m.Set(t, names.adapters, s.adapters.Value())
	m.Set(t, names.converters, s.converters.Value())
	return nil
}

//py:function connect(*args, **kwargs)
//py:doc (database, timeout=5.0, detect_types=0, isolation_level='', check_same_thread=True, factory=ConnectionType, cached_statements=128, uri=False, *, autocommit=sqlite3.LEGACY_TRANSACTION_CONTROL)
//py:doc --
//py:doc Open a connection to an SQLite database. The name ":memory:" stands for a new one in memory.
func connect(t *object.Thread, args object.Args) (object.Value, error) {
	const factoryPosition = 5
	if err := warnOfPositions(t, "sqlite3.connect", len(args.Positional())); err != nil {
		return object.Null, err
	}
	factory := connectionType.Value()
	if positional := args.Positional(); len(positional) > factoryPosition {
		factory = positional[factoryPosition]
	} else if keywords := args.KeywordDict(t); keywords != nil {
		factory = keywords.GetStr(names.factory).Or(factory)
	}
	return t.CallVector(factory, args.Values, args.Keywords)
}

//py:function complete_statement(statement)
//py:doc Return whether a text ends with a whole SQL statement.
func completeStatement(t *object.Thread, statement *object.Str) (bool, error) {
	text, err := cText(t, statement)
	return core.IsComplete(text), err
}

//py:function enable_callback_tracebacks(enable, /)
//py:doc Say whether the exceptions of callbacks go to sys.unraisablehook.
func enableCallbackTracebacks(t *object.Thread, enable int32) {
	stateKey.Get(t).showsTracebacks = enable != 0
}
