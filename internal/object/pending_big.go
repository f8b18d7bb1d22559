package object

import "math/big"

// Placeholder that lets the package compile. Its owner deletes this file.

func (t *Thread) ToBig(v Value) (*big.Int, error) { panic("pending") }
