package dbapi

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// The glue does not tell a function how its arguments were passed, so these warnings wrap it. This file's name
// sorts after that of the glue, whose init must run first.
func init() {
	deprecatePositions(&connectionType.Slots)
	deprecateKeywords("create_function", "name", "narg", "func")
	deprecateKeywords("create_aggregate", "name", "n_arg", "aggregate_class")
	deprecateKeywords("set_authorizer", "authorizer_callback")
	deprecateKeywords("set_progress_handler", "progress_handler")
	deprecateKeywords("set_trace_callback", "trace_callback")
}

// deprecateKeywords makes a method of Connection warn unless its first parameters are given by position.
func deprecateKeywords(method string, parameters ...string) {
	methods := glue_connectionTypeSpec.Methods
	def := &methods[slices.IndexFunc(methods, func(def object.FuncDef) bool { return def.Name == method })]
	call := def.Call
	def.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords *object.Tuple) (object.Value, error) {
		if keywords != nil && len(args)-len(keywords.Items) < len(parameters) {
			if err := warnOfKeywords(t, method, parameters); err != nil {
				return object.Null, err
			}
		}
		return call(t, self, args, keywords)
	}
}

func warnOfKeywords(t *object.Thread, method string, parameters []string) error {
	last := len(parameters) - 1
	list := " '" + parameters[last] + "'"
	if last > 0 {
		list = "s '" + strings.Join(parameters[:last], "', '") + "' and" + list
	}
	return t.Warn(object.DeprecationWarning, "Passing keyword argument%s to _sqlite3.Connection.%s() is deprecated. "+
		"Parameter%s will become positional-only in Python 3.15.", list, method, list)
}

// deprecatePositions makes Connection() warn unless its options are given by keyword.
func deprecatePositions(slots *object.Slots) {
	initialize := slots.Init
	slots.Init = func(t *object.Thread, self object.Value, args []object.Value, keywords *object.Tuple) error {
		if err := warnOfPositions(t, "_sqlite3.Connection", len(object.Args{Values: args, Keywords: keywords}.Positional())); err != nil {
			return err
		}
		return initialize(t, self, args, keywords)
	}
}

func warnOfPositions(t *object.Thread, function string, count int) error {
	if count <= 1 {
		return nil
	}
	return t.Warn(object.DeprecationWarning, "Passing more than 1 positional argument to %s() is deprecated. Parameters 'timeout', "+
		"'detect_types', 'isolation_level', 'check_same_thread', 'factory', 'cached_statements' and 'uri' will become "+
		"keyword-only parameters in Python 3.15.", function)
}
