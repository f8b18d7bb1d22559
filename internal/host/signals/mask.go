package signals

import "syscall"

// SetMasked names the signals that any thread blocks or awaits. Python's threads are not the kernel's, so the
// receiver holds such a signal, and interrupts the main thread, which finds out whether some thread can take it.
func (r *Receiver) SetMasked(masked Set) {
	r.mu.Lock()
	defer r.mu.Unlock()
	changed := r.masked ^ masked
	r.masked = masked
	for sig := range changed.All() {
		r.tellKernel(sig)
	}
}

// hold keeps a signal if it is masked, and reports whether it is.
func (r *Receiver) hold(sig syscall.Signal, fromSelf bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.masked.Has(sig) {
		return false
	}
	r.held |= Only(sig)
	if r.fromSelf &^= Only(sig); fromSelf {
		r.fromSelf |= Only(sig)
	}
	r.interruptMain()
	r.Waiters.WakeAll()
	return true
}

// Held returns the signals that are waiting to be taken.
func (r *Receiver) Held() Set {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.held
}

// Take removes the lowest held signal among those wanted, or returns 0. It also reports whether the interpreter sent it.
func (r *Receiver) Take(wanted Set) (sig syscall.Signal, fromSelf bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held&wanted == 0 {
		return 0, false
	}
	sig = (r.held & wanted).First()
	r.held &^= Only(sig)
	return sig, r.fromSelf.Has(sig)
}
