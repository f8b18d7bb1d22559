package lower

import (
	"slices"
	"sync"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// scratch is the working memory of one lowering. It is several times the size of the result, so it is reused.
type scratch struct {
	decoded           []bytecode.Instruction
	facts             []fact
	starts, nameSites []int32
	instrs            []Instr
	origins           []Origin
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// maxKeptInstrs keeps the memory that huge code needed out of the pool.
const maxKeptInstrs = 1 << 14

func (s *scratch) release() {
	if cap(s.decoded) <= maxKeptInstrs {
		scratches.Put(s)
	}
}

// zeroed returns n zero elements from a buffer, which it grows if need be.
func zeroed[E any](buffer *[]E, n int) []E {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	clear(*buffer)
	return *buffer
}
