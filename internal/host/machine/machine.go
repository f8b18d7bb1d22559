// Package machine gives an interpreter the machine's description and its random bytes.
package machine

import (
	"crypto/rand"
	"io"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

// A View is what one interpreter learns from the machine.
type View struct {
	random   io.Reader
	showName bool
}

// New returns a view whose random bytes come from random or, if that is nil, from the system.
// Unless showName is set, the machine is called "localhost".
func New(random io.Reader, showName bool) View { return View{random, showName} }

// Random fills p with random bytes.
func (v *View) Random(p []byte) error {
	source := v.random
	if source == nil {
		source = rand.Reader
	}
	_, err := io.ReadFull(source, p)
	return oscall.Errno(err)
}

// Uname describes the system.
func (v *View) Uname() (system, node, release, version, machine string, err error) {
	var u unix.Utsname
	err = unix.Uname(&u)
	node = "localhost"
	if v.showName {
		node = unix.ByteSliceToString(u.Nodename[:])
	}
	text := unix.ByteSliceToString
	return text(u.Sysname[:]), node, text(u.Release[:]), text(u.Version[:]), text(u.Machine[:]), err
}
