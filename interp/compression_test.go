package interp_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/interp"
)

const suspendDecompressor = `
import gc, sys, zlib
def suspended():
    d = zlib.decompressobj()
    d.decompress(zlib.compress(bytes(range(256)))[:20])
    return d
`

func TestAbandonedDecompressorEndsItsGoroutine(t *testing.T) {
	in := start(t, interp.Config{}, suspendDecompressor)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	if err := in.Exec(t.Context(), "for _ in range(10): suspended()\ngc.collect()"); err != nil {
		t.Fatal(err)
	}
}

func TestCloseEndsDecompressorsThatAreNeverFinalized(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	start(t, interp.Config{}, suspendDecompressor+"sys.stderr = suspended()").Close()
}

func TestDecompressedDataCountsAgainstTheMemoryLimit(t *testing.T) {
	in := start(t, interp.Config{Limits: interp.Limits{Memory: 16 << 20}}, `
import zlib
c = zlib.compressobj(1)
packed = b"".join(c.compress(bytes(1 << 20)) for _ in range(32)) + c.flush()
`)
	_ = wantException(t, in.Exec(t.Context(), "zlib.decompress(packed)"), "MemoryError")
	wantAlive(t, in)
}

func TestHugeDictionariesAndWindowsCountAgainstTheMemoryLimit(t *testing.T) {
	in := start(t, interp.Config{Limits: interp.Limits{Memory: 16 << 20}}, `
import _lzma, _zstd
def lzma2(size): return {"format": _lzma.FORMAT_RAW, "filters": [{"id": _lzma.FILTER_LZMA2, "dict_size": size}]}
c = _lzma.LZMACompressor(**lzma2(1 << 16))
packed = b"".join(c.compress(bytes(1 << 20)) for _ in range(20)) + c.flush()
def discard(size):
    d = _lzma.LZMADecompressor(**lzma2(size))
    d.decompress(packed, 1 << 16)
    while not d.eof: d.decompress(b"", 1 << 16)
discard(1 << 16)
`)
	for _, header := range []string{
		`discard(1 << 30)`, // the dictionary grows with the stream
		`_zstd.ZstdDecompressor().decompress(b"\x28\xb5\x2f\xfd\x00\x88\x09\x00\x00a")`,
	} {
		_ = wantException(t, in.Exec(t.Context(), header), "MemoryError")
	}
	wantAlive(t, in)
}
