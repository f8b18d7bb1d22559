// Placeholder that lets package sys compile. Its owner deletes this file.

package io

import "github.com/subpy/subpy/internal/object"

func NewStandardStream(t *object.Thread, fd int) (object.Value, error) { panic("pending") }
