package core

import "github.com/subpy/subpy/ext/sqlite/internal/vfs"

// A Client is the user of a connection. The methods below HasFailed may use the connection again.
type Client interface {
	vfs.Owner
	// Fail records why the call in hand must end, and HasFailed reports whether anything has been recorded.
	Fail(err error)
	HasFailed() bool

	// Call runs a scalar function.
	Call(function Handle, call Call)
	// Aggregate runs a method of an aggregate. It is given the instance that it last returned, which is 0 at first.
	Aggregate(class, instance Handle, method Method, call Call) Handle
	// Compare runs a collation. If that fails, it calls Fail.
	Compare(collation Handle, a, b []byte) int32
	// Forget says that SQLite has no more use for a handle.
	Forget(Handle)
	// Authorize decides on an action. A detail is nil if there is none.
	Authorize(action int32, details [4][]byte) int32
	// Trace is told that a statement starts. Its parameters are filled in, unless that would make it too long.
	Trace(sql []byte, isExpanded bool)
	// Progress reports whether the statement may go on.
	Progress() bool
}

// A Handle stands for something of the client's. It is never 0.
type Handle int32

// A Method is one of an aggregate's.
type Method int

// The methods.
const (
	Step Method = iota
	Inverse
	Current
	Final
)

// A Kind is a kind of function.
type Kind int

// The kinds.
const (
	Scalar Kind = iota
	DeterministicScalar
	Aggregate
	Window
)

// Define makes a function, or removes it if the handle is 0. SQLite forgets the handle if that fails.
func (c *Conn) Define(kind Kind, name string, arguments int32, h Handle) error {
	const deterministic = 0x800
	create, flags := c.lib.Xsqlite3_create_function_go, int32(0)
	switch kind {
	case Scalar:
	case DeterministicScalar:
		flags = deterministic
	case Aggregate:
		create = c.lib.Xsqlite3_create_aggregate_function_go
	case Window:
		create = c.lib.Xsqlite3_create_window_function_go
	}
	return c.withTexts(func(p []int32) error { return c.failure(create(c.db, p[0], arguments, flags, int32(h))) }, name)
}

// DefineCollation is Define for a collation.
func (c *Conn) DefineCollation(name string, h Handle) error {
	return c.withTexts(func(p []int32) error { return c.failure(c.lib.Xsqlite3_create_collation_go(c.db, p[0], int32(h))) }, name)
}

// SetAuthorizing says whether to call Client.Authorize.
func (c *Conn) SetAuthorizing(isOn bool) { c.lib.Xsqlite3_set_authorizer_go(c.db, truth(isOn)) }

// SetTracing says whether to call Client.Trace.
func (c *Conn) SetTracing(isOn bool) { c.lib.Xsqlite3_trace_go(c.db, truth(isOn)) }

// progress counts instructions for the client, since SQLite has one handler and this package needs it too.
type progress struct{ stride, period, done int32 }

// SetProgressPeriod has Client.Progress called after about so many instructions, or never if that is not positive.
func (c *Conn) SetProgressPeriod(period int32) {
	const longestStride = 100
	if c.progress = (progress{stride: longestStride, period: period}); period > 0 {
		c.progress.stride = period / ((period-1)/longestStride + 1)
	}
	c.lib.Xsqlite3_progress_handler_go(c.db, c.progress.stride)
}

// callClient runs client code, which may re-enter the library.
func (c *Conn) callClient(f func()) {
	c.state = inClient
	f()
	if c.state = inLibrary; c.lib == nil {
		panic("the library crashed in a nested call")
	}
}

func (c imports) Xgo_progress_handler(int32) int32 {
	if c.isInternal {
		return 0
	}
	mayGoOn := c.poll()
	if p := &c.progress; mayGoOn && p.period > 0 {
		if p.done += p.stride; p.done > p.period-p.stride {
			p.done = 0
			c.callClient(func() { mayGoOn = c.client.Progress() })
		}
	}
	return truth(!mayGoOn)
}

func (c imports) Xgo_authorizer(_, action, first, second, database, trigger int32) (verdict int32) {
	if !c.isInternal {
		details := [...][]byte{c.text(first), c.text(second), c.text(database), c.text(trigger)}
		c.callClient(func() { verdict = c.client.Authorize(action, details) })
	}
	return verdict
}

func (c imports) Xgo_trace(_, _, statement, _ int32) int32 {
	if c.isInternal {
		return 0
	}
	expanded := c.lib.Xsqlite3_expanded_sql(statement)
	sql := c.text(expanded)
	if expanded == 0 {
		sql = c.text(c.lib.Xsqlite3_sql(statement))
	}
	c.callClient(func() { c.client.Trace(sql, expanded != 0) })
	c.lib.Xsqlite3_free(expanded)
	return 0
}

func (c imports) Xgo_compare(collation, sizeA, a, sizeB, b int32) (order int32) {
	first, second := c.bytes(a, sizeA), c.bytes(b, sizeB)
	c.callClient(func() { order = c.client.Compare(Handle(collation), first, second) })
	c.isMisordered = c.isMisordered || c.client.HasFailed()
	return order
}

// Xgo_commit_hook turns a commit into a rollback if a collation has failed, since an index could be out of order.
func (c imports) Xgo_commit_hook(int32) int32 { return truth(c.isMisordered) }

// undoMisordered does the same for a transaction that is still open.
func (c *Conn) undoMisordered(mayHaveWritten bool) {
	if c.isMisordered && mayHaveWritten && c.InTransaction() {
		_ = c.execInternal(c.db, "ROLLBACK") // the client has a failure to report already
	}
	c.isMisordered = false
}

func (c imports) Xgo_destroy(h int32) { c.client.Forget(Handle(h)) }

func (c imports) Xgo_func(context, function, count, arguments int32) {
	c.callClient(func() { c.client.Call(Handle(function), Call{c.Conn, context, count, arguments}) })
}

func (c imports) Xgo_step(context, _, _, count, arguments int32) {
	c.aggregate(Step, Call{c.Conn, context, count, arguments})
}

func (c imports) Xgo_inverse(context, _, count, arguments int32) {
	c.aggregate(Inverse, Call{c.Conn, context, count, arguments})
}

func (c imports) Xgo_value(context, _, _, isFinal int32) {
	method := Current
	if isFinal != 0 {
		method = Final
	}
	c.aggregate(method, Call{conn: c.Conn, context: context})
}

func (c *Conn) aggregate(method Method, call Call) {
	slot := c.lib.Xsqlite3_aggregate_context(call.context, 0)
	if slot == 0 {
		if method != Final { // which has seen no row
			call.Fail(vfs.NoMemory, "")
		}
		return
	}
	class, instance := Handle(c.lib.Xsqlite3_user_data(call.context)), Handle(c.word(slot))
	c.callClient(func() { instance = c.client.Aggregate(class, instance, method, call) })
	c.setWord(slot, int32(instance))
}
