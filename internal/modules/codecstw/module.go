// Package codecstw is the module _codecs_tw: the encodings of Taiwan.
package codecstw

import "github.com/subpy/subpy/internal/modules/multibytecodec"

// Module is _codecs_tw.
var Module = multibytecodec.Family("tw")
