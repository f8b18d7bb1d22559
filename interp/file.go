package interp

import (
	"bytes"
	"context"
	_ "embed"
	"io"
	"reflect"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

var (
	readerType = reflect.TypeFor[io.Reader]()
	writerType = reflect.TypeFor[io.Writer]()
	closerType = reflect.TypeFor[io.Closer]()
)

// isFile reports whether Python sees a type as a file.
func isFile(typ reflect.Type) bool {
	return typ.NumMethod() > 0 && (typ.Implements(readerType) || typ.Implements(writerType)) && !hasOwnForm(indirect(typ))
}

// isClosedByScript reports whether closing a file of some declared type closes the Go value.
func isClosedByScript(declared reflect.Type) bool {
	return isFile(declared) && declared.Implements(closerType)
}

//go:embed file.py
var fileSource string

// A rawFile is an io.Reader, an io.Writer or both. The classes of file.py make a Python file of it.
//
//py:type subpy.raw_file
type rawFile struct {
	object.Header
	source *source   `walk:"more" copy:"more"` // nil once it is closed
	writer io.Writer `walk:"shared" copy:"reset"`
	unread []byte
}

const chunkSize = 32 << 10

// file converts a value that isFile. Python can do with it what its declared type can.
func (e *encoder) file(from reflect.Value) (object.Value, error) {
	t, typ := e.t, from.Type()
	open, err := embedded(t, fileSource, names.open_raw)
	if err == nil {
		err = t.Reserve(sourceSize + chunkSize)
	}
	if err != nil {
		return object.Null, err
	}
	f := &rawFile{Header: t.Header(rawFileType)}
	var stop func() error
	// Any other concrete type may be one that the host only lent, as an argument or in an empty interface.
	isResult := e.depth == 1 && e.scope != nil && e.scope.lease != nil
	if (isResult || typ.Kind() == reflect.Interface) && typ.Implements(closerType) {
		stop = from.Interface().(io.Closer).Close
	}
	if typ.Implements(writerType) {
		f.writer = from.Interface().(io.Writer)
	}
	var pull func(context.Context) (item, error)
	if typ.Implements(readerType) {
		pull = chunksOf(from.Interface().(io.Reader))
	}
	f.source = e.newSource(pull, stop)
	t.Charge(sourceSize + chunkSize)
	return t.Call(open, f.Value(), object.Bool(pull != nil), object.Bool(f.writer != nil))
}

// chunksOf reads into one buffer, so a chunk must be copied before the next is asked for.
func chunksOf(r io.Reader) func(context.Context) (item, error) {
	var buffer []byte
	var failure error // came with the last chunk
	return func(context.Context) (item, error) {
		if buffer == nil {
			buffer = make([]byte, chunkSize)
		}
		const maxEmptyReads = 100 // as in package bufio
		for i := 0; i < maxEmptyReads && failure == nil; i++ {
			var n int
			if n, failure = r.Read(buffer); n > 0 {
				return item{reflect.ValueOf(buffer[:n])}, nil
			}
		}
		err := failure
		if failure = nil; err == nil {
			err = io.ErrNoProgress
		}
		return nil, err
	}
}

func (f *rawFile) walkMore(w *object.Walker) {
	if f.source != nil {
		w.Charge(sourceSize + chunkSize)
	}
}

func (f *rawFile) relinkMore(c *object.Copier) {
	if f.source != nil {
		c.Refuse("an open Go reader or writer")
	}
}

func (f *rawFile) check(t *object.Thread, isAllowed bool, ability string) error {
	if f.source == nil {
		return t.ValueErrorf("I/O operation on closed file.")
	}
	if isAllowed {
		return nil
	}
	class, err := t.ImportAttr("_io", names.UnsupportedOperation)
	if err != nil {
		return err
	}
	exc, err := t.Instantiate(class, t.Text("not "+ability))
	if err != nil {
		return err
	}
	return t.Raise(exc)
}

//py:method read(size, /)
func (f *rawFile) read(t *object.Thread, size int) ([]byte, error) {
	s := f.source
	if err := f.check(t, s != nil && s.pull != nil, "readable"); err != nil {
		return nil, err
	}
	if len(f.unread) == 0 && size > 0 {
		switch next, failure, err := s.wait(t); {
		case err != nil, failure == io.EOF:
			return nil, err
		case failure != nil:
			return nil, s.scope.home.importError(t, failure)
		default:
			f.unread = append(f.unread, next[0].Bytes()...)
		}
	}
	size = max(min(size, len(f.unread)), 0)
	data := f.unread[:size:size]
	f.unread = f.unread[size:]
	return data, nil
}

//py:method write(data, /)
func (f *rawFile) write(t *object.Thread, data []byte) (int, error) {
	s, w := f.source, f.writer
	if err := f.check(t, w != nil, "writable"); err != nil {
		return 0, err
	}
	if err := t.Reserve(len(data)); err != nil {
		return 0, err
	}
	data = bytes.Clone(data) // the write may outlast a script that is stopped
	var failure error
	write := func() error {
		if s.life.Err() != nil {
			return context.Cause(s.life)
		}
		_, err := io.Copy(struct{ io.Writer }{w}, bytes.NewReader(data)) // which notices a short write
		return err
	}
	if err := actor.CallOut(t, func(ctx context.Context) { s.exclusively(ctx, func() { attempt(&failure, write) }) }); err != nil {
		return 0, err
	}
	if failure != nil {
		return 0, s.scope.home.importError(t, failure)
	}
	return len(data), t.Sched.Stop()
}

//py:method close()
func (f *rawFile) close(t *object.Thread) error {
	s := f.source
	if s == nil {
		return nil
	}
	f.source, f.writer, f.unread = nil, nil, nil
	return s.close(t)
}
