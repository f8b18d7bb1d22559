package dbapi

import (
	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/engine/object"
)

// define makes a function. parameter is what Python calls its number of arguments.
func (c *connection) define(t *object.Thread, kind core.Kind, name *object.Str, parameter string, arguments int32, fn object.Value) error {
	text, s, err := c.beforeDefining(t, name)
	if err != nil {
		return err
	}
	return s.use(t, func() error {
		if most := s.conn.Limit(core.LimitArguments, -1); arguments < -1 || arguments > most {
			return t.Errorf(programmingError, "'%s' must be between -1 and %d, not %d", parameter, most, arguments)
		}
		var h core.Handle
		if kind != core.Window || !fn.IsNone() {
			h = s.callbacks.add(t, fn)
		}
		switch err := s.conn.Define(kind, text, arguments, h); {
		case err == nil || kind == core.Window || core.CodeOf(err) == vfs.NoMemory:
			return err
		case kind == core.Aggregate:
			return t.Errorf(operationalError, "Error creating aggregate")
		}
		return t.Errorf(operationalError, "Error creating function")
	})
}

// beforeDefining ends dropped cursors, since SQLite will not replace a function while any statement is running.
func (c *connection) beforeDefining(t *object.Thread, name *object.Str) (string, *session, error) {
	text, err := cText(t, name)
	if err != nil {
		return "", nil, err
	}
	s, err := c.settled(t)
	return text, s, err
}

//py:method create_function(name, narg, func, *, deterministic=False)
//py:doc Make a Python function callable from SQL.
func (c *connection) createFunction(t *object.Thread, name *object.Str, arguments int32, fn object.Value, isDeterministic bool) error {
	if isDeterministic {
		return c.define(t, core.DeterministicScalar, name, "narg", arguments, fn)
	}
	return c.define(t, core.Scalar, name, "narg", arguments, fn)
}

//py:method create_aggregate(name, n_arg, aggregate_class)
//py:doc Make an aggregate function from a class with the methods step and finalize.
func (c *connection) createAggregate(t *object.Thread, name *object.Str, arguments int32, class object.Value) error {
	return c.define(t, core.Aggregate, name, "n_arg", arguments, class)
}

//py:method create_window_function(name, num_params, aggregate_class, /)
//py:doc Make a window function from a class with the methods step, inverse, value and finalize. None removes it.
func (c *connection) createWindowFunction(t *object.Thread, name *object.Str, arguments int32, class object.Value) error {
	return c.define(t, core.Window, name, "num_params", arguments, class)
}

//py:method create_collation(name, callback, /)
//py:doc Make a collation from a function that compares two strings. None removes it.
func (c *connection) createCollation(t *object.Thread, name *object.Str, fn object.Value) error {
	text, s, err := c.beforeDefining(t, name)
	if err != nil {
		return err
	}
	if !fn.IsNone() && !fn.IsCallable() {
		return t.TypeErrorf("parameter must be callable")
	}
	return s.use(t, func() error {
		if fn.IsNone() {
			return s.conn.DefineCollation(text, 0)
		}
		return s.conn.DefineCollation(text, s.callbacks.add(t, fn))
	})
}

//py:method set_authorizer(authorizer_callback)
//py:doc Set the function that decides what statements may do. None removes it.
func (c *connection) setAuthorizer(t *object.Thread, fn object.Value) error {
	return c.use(t, func(s *session) error {
		s.callbacks.authorizer = fn
		s.conn.SetAuthorizing(!fn.IsNone())
		return nil
	})
}

//py:method set_progress_handler(progress_handler, n)
//py:doc Set a function that is called after every n instructions, and stops the statement by returning true. None removes it.
func (c *connection) setProgressHandler(t *object.Thread, fn object.Value, period int32) error {
	if fn.IsNone() {
		period = 0
	}
	return c.use(t, func(s *session) error {
		s.callbacks.progress = fn
		s.conn.SetProgressPeriod(period)
		return nil
	})
}

//py:method set_trace_callback(trace_callback)
//py:doc Set a function that is given the text of each statement that runs. None removes it.
func (c *connection) setTraceCallback(t *object.Thread, fn object.Value) error {
	return c.use(t, func(s *session) error {
		s.callbacks.tracer = fn
		s.conn.SetTracing(!fn.IsNone())
		return nil
	})
}
