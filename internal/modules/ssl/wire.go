package ssl

import (
	"bytes"
	"encoding/binary"
	"net"
	"os"
	"time"
)

const (
	recordHeaderSize = 5
	recordAlert      = 21
	maxPlaintext     = 16 << 10
)

// errStarved is temporary, which leaves a tls.Conn fit to read again once its handshake is over.
var errStarved = os.ErrDeadlineExceeded

// A wire is the net.Conn under a tls.Conn: two buffers. It is fed no further than the end of a
// record, so that a readable socket means what it does under OpenSSL, and unwrap loses nothing.
type wire struct {
	in, out bytes.Buffer
	header  []byte      // what has come of the next record's header
	missing int         // bytes still to come of the record's body
	suspend func() bool // set during the handshake, which cannot be repeated after short input
}

// room returns where to put the next input, which must then be passed to fill.
func (w *wire) room() []byte {
	n := w.missing
	if n == 0 {
		n = recordHeaderSize - len(w.header)
	}
	w.in.Grow(n)
	return w.in.AvailableBuffer()[:n]
}

func (w *wire) fill(data []byte) {
	if w.missing > 0 {
		w.missing -= len(data)
	} else if w.header = append(w.header, data...); len(w.header) == recordHeaderSize {
		w.missing, w.header = int(binary.BigEndian.Uint16(w.header[3:])), w.header[:0]
	}
	w.in.Write(data)
}

// replaceOutput sends a fatal alert in place of the one that crypto/tls chose. It must come before any encryption.
func (w *wire) replaceOutput(alert byte) {
	w.out.Reset()
	w.out.Write([]byte{recordAlert, 3, 3, 0, 2, 2, alert})
}

func (w *wire) Read(p []byte) (int, error) {
	for w.in.Len() == 0 {
		if w.suspend == nil {
			return 0, errStarved
		}
		if !w.suspend() {
			return 0, net.ErrClosed
		}
	}
	return w.in.Read(p)
}

func (w *wire) Write(p []byte) (int, error)    { return w.out.Write(p) }
func (*wire) Close() error                     { return nil }
func (*wire) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (*wire) RemoteAddr() net.Addr             { return &net.UnixAddr{} }
func (*wire) SetDeadline(time.Time) error      { return nil }
func (*wire) SetReadDeadline(time.Time) error  { return nil }
func (*wire) SetWriteDeadline(time.Time) error { return nil }
