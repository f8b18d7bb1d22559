package descriptor

// An EpollOp is a change to the descriptors that an epoll watches.
type EpollOp int

// The operations of epoll_ctl(2).
const (
	EpollAdd EpollOp = iota
	EpollModify
	EpollDelete
)

// An EpollEvent is a descriptor and the EPOLL bits that it has.
type EpollEvent struct {
	FD     int
	Events uint32
}

// A Proxy is a file whose readiness is not always that of the [OSFile] that it is built on.
type Proxy interface {
	// IsTransparent reports whether it is so now, and from now on.
	IsTransparent() bool
}
