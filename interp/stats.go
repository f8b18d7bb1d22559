package interp

import "time"

// Stats describe an [Interpreter].
type Stats struct {
	Calls   int64 // served so far, apart from nested and pending calls
	Busy    bool  // it is serving a call
	Waiting int   // calls queued behind that one
	Threads int   // running now that Python code started, in it or in an interpreter that shares its limits

	// Memory is the size of its objects in bytes, without garbage or the code that the runtime's cache holds for it.
	// If Python code is running, it is from the last measurement, and the interpreter measures itself again as the call ends.
	Memory int64

	// CPU is the processor time that it has used so far, with its threads and the interpreters that its scripts
	// created, as [Limits.CPU] counts it. It can still be read after Close.
	CPU time.Duration
}

// Stats returns the interpreter's statistics. It never waits for a call to end.
// If much has been allocated since the last time, it measures the heap, which takes a few milliseconds for each 10 MB.
func (in *Interpreter) Stats() Stats { return Stats(in.actor.Stats()) }
