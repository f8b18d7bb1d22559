// Package codecshk is the module _codecs_hk: the encodings of Hong Kong.
package codecshk

import "github.com/subpy/subpy/internal/modules/multibytecodec"

// Module is _codecs_hk.
var Module = multibytecodec.Family("hk")
