package interp

// Stats describe an [Interpreter].
type Stats struct {
	Calls   int64 // served so far, apart from nested and pending calls
	Busy    bool  // it is serving a call
	Waiting int   // calls queued behind that one
	Threads int   // running now that Python code started, in it or in an interpreter that shares its limits

	// Memory estimates the size of its objects in bytes, as of the end of its last call.
	// That includes garbage made since the interpreter last measured itself.
	Memory int64
}

// Stats returns the interpreter's statistics. It never waits for a call to end.
func (in *Interpreter) Stats() Stats { return Stats(in.actor.Stats()) }
