package network

import "time"

// SetStallLimit says how long the peers of sockets that connect from now on may stall after a close.
func (st *Stack) SetStallLimit(limit time.Duration) { st.stallLimit = limit }
