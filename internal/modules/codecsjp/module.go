// Package codecsjp is the module _codecs_jp: the encodings of Japan.
package codecsjp

import "github.com/subpy/subpy/internal/modules/multibytecodec"

// Module is _codecs_jp.
var Module = multibytecodec.Family("jp")
