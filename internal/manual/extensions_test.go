package manual

import (
	"hash/crc32"
	"testing"

	_ "github.com/subpy/subpy/ext/sqlite"
	_ "github.com/subpy/subpy/ext/wasm"
	"github.com/subpy/subpy/interp"
)

func TestGoLibraryBecomesAModule(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	checksum, err := interp.NewModule("checksum", map[string]any{
		"crc32": crc32.ChecksumIEEE,
	})
	check(t, err)
	in, err := rt.NewInterpreter(ctx, interp.Config{Modules: []*interp.Module{checksum}})
	check(t, err)
	sum, err := interp.Run[uint32](ctx, in, "import checksum; checksum.crc32(b'subpy')")
	check(t, err)
	want(t, sum, crc32.ChecksumIEEE([]byte("subpy")))
}
