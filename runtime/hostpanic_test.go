package runtime_test

import (
	"context"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// Each of these embeds a nil interface, so that every method that it does not define panics.
type (
	brokenStream   struct{ io.ReadWriter }
	brokenConn     struct{ net.Conn }
	brokenListener struct{ net.Listener }
	brokenFile     struct{ fs.File }
	brokenHandler  struct{ slog.Handler }
)

func (brokenConn) LocalAddr() net.Addr  { return &net.TCPAddr{} }
func (brokenConn) RemoteAddr() net.Addr { return &net.TCPAddr{} }
func (brokenListener) Addr() net.Addr   { return &net.TCPAddr{} }

type boastingReader struct{}

func (boastingReader) Read(p []byte) (int, error) { return len(p) + 1, nil }

type brokenFS struct{ fstest.MapFS }

func (brokenFS) Open(string) (fs.File, error) { return brokenFile{}, nil }

func TestPanicInTheHostsCodeFailsOnlyTheOperation(t *testing.T) {
	dialing := func(dial func() net.Conn) interp.Config {
		return interp.Config{Network: interp.Network{Dial: func(context.Context, string, string) (net.Conn, error) { return dial(), nil }}}
	}
	listen := func(context.Context, string, string) (net.Listener, error) { return brokenListener{}, nil }
	const connect = "s = socket.socket(); s.connect(('127.0.0.1', 1))" // which only the Dial above sees
	rt := newRuntime(t)
	for name, c := range map[string]struct {
		config interp.Config
		source string
		fails  bool
	}{
		"reader":            {interp.Config{Stdin: brokenStream{}}, "os.read(0, 1)", true},
		"count of a reader": {interp.Config{Stdin: boastingReader{}}, "os.read(0, 1)", true},
		"writer":            {interp.Config{Stdout: brokenStream{}}, "os.write(1, b'a')", true},
		"dial":              {dialing(func() net.Conn { panic("bug") }), connect, true},
		"nil connection":    {dialing(func() net.Conn { return nil }), connect, true},
		"connection":        {dialing(func() net.Conn { return brokenConn{} }), connect + "; s.recv(1)", true},
		"listener":          {interp.Config{Network: interp.Network{Listen: listen}}, "s = socket.create_server(('127.0.0.1', 0))", false},
		"file left open": {
			interp.Config{Mounts: []interp.Mount{{At: "/data", FS: brokenFS{fstest.MapFS{"a": {}}}}}}, "os.open('/data/a', os.O_RDONLY)", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := newInterpreter(t, rt, c.config)
			defer in.Close()
			if err := in.Exec(t.Context(), "import os, socket\n"+c.source); (err != nil) != c.fails {
				t.Errorf("got %v", err)
			}
			if got, err := interp.Eval[int](t.Context(), in, "6 * 7"); got != 42 || err != nil {
				t.Errorf("the interpreter then answered %d, %v", got, err)
			}
		})
	}
}

func TestPanicInTheLoggerLosesOnlyTheRecord(t *testing.T) {
	rt, err := runtime.New(runtime.Config{Logger: slog.New(brokenHandler{})})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	if got, err := interp.Eval[int](t.Context(), newInterpreter(t, rt, interp.Config{}), "6 * 7"); got != 42 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
