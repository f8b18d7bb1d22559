// Package codecscn is the module _codecs_cn: the encodings of mainland China.
package codecscn

import "github.com/subpy/subpy/internal/modules/multibytecodec"

// Module is _codecs_cn.
var Module = multibytecodec.Family("cn")
