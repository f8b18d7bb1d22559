package stress

// A Kind is a class of findings.
type Kind string

const (
	// Deadlock is a set of threads that wait for ever, or a _DeadlockError that reached the program.
	Deadlock Kind = "deadlock"
	// Partial is an exception from using a module whose body had not finished.
	Partial Kind = "partial"
	// Error is any other exception that no serial order raises.
	Error Kind = "error"
	// Serial is a failure that needs no race: it happens when the imports run one after another.
	Serial Kind = "serial"
	// Invariant is a broken promise of the import system: a module's body succeeded twice at once,
	// a path entry got two finders, or a lock was left held.
	Invariant Kind = "invariant"
)

// A Finding is one cause of failure. It describes its likeliest instance, shrunk to the fewest switches that show it.
type Finding struct {
	// ID is made from Cause. It has no line number in it, and so survives edits.
	ID string `json:"id"`
	// Cause says what the instances have in common.
	Cause string `json:"cause"`
	Kind  Kind   `json:"kind"`
	// Message says what went wrong, in one line.
	Message string `json:"message"`
	// Threads says what each thread involved was doing at that moment. One that raised comes first.
	Threads []Thread `json:"threads"`
	// Change is the other side of an error or a use of a half-initialised module. It may be nil.
	Change *Change `json:"change,omitzero"`
	// Instances lists the ways in which the cause showed, the likeliest first.
	Instances []Instance `json:"instances"`
	// Fix suggests the usual remedy.
	Fix string `json:"fix"`
	// Count is how many of the schedules failed for this cause.
	Count int `json:"count"`
	// Preemptions is how often Schedule switches away from a thread that could go on.
	Preemptions int `json:"preemptions"`
	// Schedule makes it happen again.
	Schedule *Schedule `json:"schedule"`
	// Trace is what the threads did under Schedule, in order.
	Trace []Event `json:"trace"`

	staging *staging // for Repro
}

// A Change is what another thread did that brought a failure about.
type Change struct {
	Thread string `json:"thread"`
	// Did completes a sentence about the thread, such as "sets formats._tried".
	Did string   `json:"did"`
	At  Location `json:"at"`
}

// An Instance is one way in which a cause shows.
type Instance struct {
	Kind    Kind     `json:"kind"`
	Message string   `json:"message"`
	At      Location `json:"at,omitzero"`
	// Modules were imported at once in a schedule that failed so. A script has none.
	Modules []string `json:"modules,omitempty"`
	// Count is how many schedules did.
	Count int `json:"count"`
}

// A Thread is the state of one thread at the moment of a failure.
type Thread struct {
	// Name is "import M" for the thread that imports the entry M, "main" for a script, and otherwise
	// "thread N". It is unique within a finding.
	Name string `json:"name"`
	// Holds lists its locks, oldest first.
	Holds []Lock `json:"holds,omitempty"`
	// Waits is what it waits for, or was refused with _DeadlockError. It may be nil.
	Waits *Lock `json:"waits,omitzero"`
	// Raised is the exception that ended it, as "Type: message", or empty.
	Raised string `json:"raised,omitzero"`
	// Stack lists its calls, outermost first. For a thread that raised, it is the traceback.
	Stack []Location `json:"stack,omitempty"`
	// At is the innermost of those that is in the user's code, or else the innermost.
	At Location `json:"at,omitzero"`
}

// A Lock is something that a thread holds or waits for.
type Lock struct {
	// Name describes it, as in "the lock of module 'a'" or "the end of thread 3".
	Name string `json:"name"`
	// Holder is the name of the thread that has it, or empty.
	Holder string `json:"holder,omitzero"`
	// At is the line that took it, or that waits for it. It is zero if no Python code was running.
	At Location `json:"at,omitzero"`
}

// A Location is a line of Python. Files of the standard library are under /subpy/lib/python3.14.
type Location struct {
	File string `json:"file"`
	// Name is the part of File after its entry of sys.path, or empty if it has none.
	Name     string `json:"name,omitzero"`
	Line     int    `json:"line"`
	Function string `json:"function,omitzero"`
	// Source is the text of the line, without its indentation, or empty.
	Source string `json:"source,omitzero"`
}

// An Event is one entry of a timeline.
type Event struct {
	// Step counts the points where a switch was possible. Several events can share one.
	Step int `json:"step"`
	// Thread is the [Thread.Name] of the thread that acted.
	Thread string `json:"thread"`
	Action Action `json:"action"`
	// Object is the module, lock or exception that the action concerns, or empty.
	Object string `json:"object,omitzero"`
	// At is the user's line that led to it. It may be zero.
	At Location `json:"at,omitzero"`
}

// An Action is what a thread did. Later versions may add more.
type Action string

// The actions of an [Event].
const (
	Started   Action = "start"   // the thread ran for the first time
	Preempted Action = "preempt" // it could have gone on, but another was chosen; Object may say what it was about to do
	Waited    Action = "wait"    // it began to wait for Object
	Resumed   Action = "resume"  // it ran again after either of those
	Acquired  Action = "acquire" // it took the lock Object
	Released  Action = "release" // it released the lock Object
	Began     Action = "begin"   // the body of the module Object began
	Finished  Action = "finish"  // that body ended, well or not
	Raised    Action = "raise"   // the exception Object ended the thread
	Exited    Action = "exit"    // the thread ended
)
