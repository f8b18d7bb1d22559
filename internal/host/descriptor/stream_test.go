package descriptor_test

import (
	"errors"
	"io"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

var errStream = errors.New("the stream's own error")

type streamFunc func([]byte) (int, error)

func (f streamFunc) Read(p []byte) (int, error)  { return f(p) }
func (f streamFunc) Write(p []byte) (int, error) { return f(p) }

func TestEveryKindOfStdinGivesItsDataAndThenItsEnd(t *testing.T) {
	hesitant := func(r io.Reader) io.Reader {
		calls := 0
		return streamFunc(func(p []byte) (int, error) {
			if calls++; calls%103 != 0 {
				return 0, nil
			}
			return r.Read(p)
		})
	}
	for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader, hesitant} {
		for end, want := range map[error]error{io.EOF: nil, errStream: errStream, io.ErrUnexpectedEOF: syscall.EIO, syscall.EAGAIN: syscall.EIO} {
			g := NewGuest(t, host.Config{Stdin: wrap(io.MultiReader(strings.NewReader("input"), iotest.ErrReader(end)))})
			got := ""
			for len(got) < len("input") {
				got += g.Read(0, 3)
			}
			Want(t, got, "input")
			n, err := g.Descriptors.Read(g.Thread, 0, make([]byte, 3))
			Want(t, n, 0)
			WantErr(t, err, want)
		}
	}
}

func TestStdinGoesOnAfterAnError(t *testing.T) {
	g := NewGuest(t, host.Config{Stdin: iotest.TimeoutReader(strings.NewReader("input"))})
	Want(t, g.Read(0, 2), "in")
	WantErr(t, ErrorOf(g.Descriptors.Read(g.Thread, 0, make([]byte, 1))), iotest.ErrTimeout)
	Want(t, g.ReadAll(0), "put")
}

func TestReadTakesNoMoreFromStdinThanItWasAskedFor(t *testing.T) {
	stdin := strings.NewReader("input")
	Want(t, NewGuest(t, host.Config{Stdin: stdin}).Read(0, 2), "in")
	Want(t, stdin.Len(), 3)
}

func TestWriterThatTakesLittleGetsAll(t *testing.T) {
	var output strings.Builder
	g := NewGuest(t, host.Config{
		Stdout: streamFunc(func(p []byte) (int, error) { return output.Write(p[:1]) }),
		Stderr: streamFunc(func([]byte) (int, error) { return 0, nil }),
	})
	g.Write(1, "output")
	Want(t, output.String(), "output")
	WantErr(t, ErrorOf(g.Descriptors.Write(g.Thread, 2, []byte("error"))), io.ErrShortWrite)
}
