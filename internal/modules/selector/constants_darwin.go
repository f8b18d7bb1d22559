package selector

import "github.com/subpy/subpy/internal/engine/object"

func addSystemConstants(func(string, object.Value)) {}
