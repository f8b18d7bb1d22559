package descriptor

import (
	"slices"
	"sync"
)

// observers are the registrations that a file has with epolls.
type observers struct {
	mu   sync.Mutex
	list []observer
}

type observer interface {
	fileChanged()
	fileClosing()
}

func (o *observers) add(added observer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.list = append(o.list, added)
}

func (o *observers) remove(removed observer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.list = slices.DeleteFunc(o.list, func(other observer) bool { return other == removed })
}

// tell calls each observer with no lock held.
func (o *observers) tell(news func(observer)) {
	o.mu.Lock()
	list := slices.Clone(o.list)
	o.mu.Unlock()
	for _, each := range list {
		news(each)
	}
}

// Announce says that the readiness of a file may have changed, where the kernel cannot know. It may call the file's Poll.
func (d *Description) Announce() {
	d.Waiters.WakeAll()
	d.observers.tell(observer.fileChanged)
}
