package oscall

import (
	"syscall"

	"github.com/subpy/subpy/internal/panics"
)

// Guard calls code of the embedding program, and turns a panic there into EIO.
func Guard(call func() error) error {
	err := panics.Catch(call)
	if _, panicked := err.(*panics.Error); panicked {
		return syscall.EIO
	}
	return err
}

// GuardTransfer is Guard for a Read or Write. A count that p cannot have is EIO too.
func GuardTransfer(call func([]byte) (int, error), p []byte) (n int, err error) {
	err = Guard(func() (err error) {
		n, err = call(p)
		return err
	})
	if n < 0 || n > len(p) {
		return 0, syscall.EIO
	}
	return n, err
}
