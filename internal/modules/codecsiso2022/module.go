// Package codecsiso2022 is the module _codecs_iso2022: the encodings of the ISO 2022 family.
package codecsiso2022

import "github.com/subpy/subpy/internal/modules/multibytecodec"

// Module is _codecs_iso2022.
var Module = multibytecodec.Family("iso2022")
