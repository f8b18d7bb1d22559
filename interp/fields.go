package interp

import (
	"cmp"
	"math/big"
	"reflect"
	"strings"
	"time"
	"unicode"

	"github.com/puzpuzpuz/xsync/v3"

	"github.com/subpy/subpy/internal/engine/object"
)

// The Go types that are not converted by their kind.
var (
	bigIntType   = reflect.TypeFor[big.Int]()
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
)

// maxNesting bounds the depth of a value, which also ends one that contains itself.
const maxNesting = 1000

func tooDeep() error {
	return &ValueError{Reason: "the value contains itself, or is nested more than 1000 deep"}
}

// A field is a struct field that Python sees.
type field struct {
	name  *object.Str // shared
	index []int
}

// structFields is a memo of fieldsOf.
var structFields = xsync.NewMapOf[reflect.Type, []field]()

func fieldsOf(typ reflect.Type) []field {
	fields, _ := structFields.LoadOrCompute(typ, func() (fields []field) {
		for _, f := range reflect.VisibleFields(typ) {
			name, _, _ := strings.Cut(cmp.Or(f.Tag.Get("py"), f.Tag.Get("json")), ",")
			isFlattened := f.Anonymous && (f.Type.Kind() == reflect.Struct || f.Type.Kind() == reflect.Pointer)
			if f.IsExported() && name != "-" && !isFlattened {
				fields = append(fields, field{object.SharedStr(cmp.Or(name, snakeCase(f.Name))), f.Index})
			}
		}
		return fields
	})
	return fields
}

// snakeCase turns UserID into user_id, and HTTPStatus into http_status.
func snakeCase(name string) string {
	var b strings.Builder
	letters := []rune(name)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' &&
			(!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(letter))
	}
	return b.String()
}
