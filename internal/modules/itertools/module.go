// Package itertools is the module itertools.
//
// Every iterator here reads its source through Thread.Next or Thread.RawNext, which poll and
// count their depth, so neither an endless loop nor a deep nest of iterators can harm the host.
package itertools

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "itertools",
	Doc:       "Building blocks for iterators.",
	Functions: functions,
	Types: []*object.Type{
		accumulateType, batchedType, chainType, combinationsType, compressType, countType, multisetsType,
		cycleType, dropWhileType, filterFalseType, groupByType, grouperType, isliceType, pairwiseType,
		permutationsType, productType, repeatType, starMapType, takeWhileType, teeType, teeBlockType, zipLongestType,
	},
}

// refuseKeywords rejects keyword arguments, unless a subclass has an __init__ that may want them.
func refuseKeywords(t *object.Thread, cls *object.Type, name string, args object.Args) error {
	if len(args.Positional()) < len(args.Values) && cls.Slots.Init == nil {
		return t.TypeErrorf("%s() takes no keyword arguments", name)
	}
	return nil
}
