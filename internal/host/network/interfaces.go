package network

import (
	"net"
	"syscall"

	"github.com/subpy/subpy/internal/host/oscall"
)

// Interfaces returns the machine's network interfaces, which only [Config.Direct] reveals.
func (st *Stack) Interfaces() ([]net.Interface, error) {
	if !st.config.Direct {
		return nil, syscall.EACCES
	}
	all, err := net.Interfaces()
	return all, oscall.Errno(err)
}
