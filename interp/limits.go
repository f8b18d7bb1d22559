package interp

import "time"

// Limits bound what an interpreter may use, together with the interpreters that its scripts create.
// The exception that a limit raises has a [LimitError] as its cause. Elapsed time is bounded by each call's context.
type Limits struct {
	// Memory is the size of its objects, in bytes. Going past it, by at most an eighth, raises MemoryError.
	// Zero means 1 GiB, and a negative number means no limit.
	Memory int64
	// Threads is how many threads that scripts started may run at once. One more raises RuntimeError.
	// Zero means 10,000.
	Threads int
	// Children is how many interpreters that scripts created may exist at once. One more raises
	// InterpreterError. Zero means 100,000.
	Children int
	// OpenFiles is the number of descriptors, with the three standard streams. One more raises OSError.
	// Zero means 1,024.
	OpenFiles int
	// Recursion is the highest recursion limit: sys.setrecursionlimit sets no more than this.
	// Zero means 1,048,576.
	Recursion int
	// Output is how many bytes one call may write to Stdout and Stderr together. The rest is dropped and
	// raises OSError, and the call fails even if the script catches that. Zero means no limit.
	Output int64
	// CPU is the processor time that one call may use, with the threads and interpreters that it starts.
	// Waiting is free, even for a processor, and so are Go functions. Going past it stops the script as a deadline
	// does, and any of its threads that is running. Threads that outlive a call have what is left of its
	// time, and then share the next call's. Zero means no limit.
	CPU time.Duration
	// GoCalls is how many times one call may call Go functions. One more raises RuntimeError,
	// and the call fails even if the script catches that. Zero means no limit.
	GoCalls int64
}
