package descriptor

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/subpy/subpy/internal/host/oscall"
)

// relayGrace is how long relays have to deliver what they hold when their table closes.
const relayGrace = 50 * time.Millisecond

// relays are the goroutines that carry data between a real descriptor and a Go value:
// a child process's output to an io.Writer, or a socket's to a net.Conn.
type relays struct {
	unfinished

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// context returns a context that is done when the relays must end.
func (r *relays) context() context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx == nil {
		r.ctx, r.cancel = context.WithCancel(context.Background())
	}
	return r.ctx
}

// Relay runs relay on a new goroutine that ends with the table. It closes the ends afterwards,
// or sooner to make relay return.
func (tb *Table) Relay(relay func(), ends ...io.Closer) {
	closeEnds := func() {
		for _, end := range ends {
			_ = end.Close()
		}
	}
	stop := context.AfterFunc(tb.relays.context(), closeEnds)
	tb.relays.running.Go(func() {
		relay()
		stop()
		closeEnds()
	})
}

// close ends the relays. One that is stuck in the embedding program's code is left behind.
func (r *relays) close() {
	r.mu.Lock()
	cancel := r.cancel
	r.mu.Unlock()
	if cancel == nil {
		return
	}
	finished := make(oscall.Latch)
	go func() {
		r.running.Wait()
		close(finished)
	}()
	if !finished.Await(relayGrace) && !r.isDelivered() {
		finished.Await(LingerGrace - relayGrace)
	}
	if !r.isDelivered() {
		r.change(func() { r.isAwaited, r.hasLost = true, true })
	}
	cancel()
	finished.Await(relayGrace)
}
