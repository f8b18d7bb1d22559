package actor

import "context"

// A Service is an event loop that occupies an actor's main thread, and takes work by some way other than the mailbox.
// A pool lends such an actor to several jobs at once.
type Service interface {
	// Capacity is the number of jobs that it can have in hand.
	Capacity() int
	// Finish has it clean up and free the main thread. If ctx ends first, it stops it.
	Finish(ctx context.Context)
}
