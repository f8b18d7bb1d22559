// Package codecskr is the module _codecs_kr: the encodings of Korea.
package codecskr

import "github.com/subpy/subpy/internal/modules/multibytecodec"

// Module is _codecs_kr.
var Module = multibytecodec.Family("kr")
