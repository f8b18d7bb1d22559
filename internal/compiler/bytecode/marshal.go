package bytecode

// MarshalVersion is the newest version of the marshal format, and the one in .pyc files.
const MarshalVersion = 5

// MarshalVersionRefs is the first version that can refer back to an object.
const MarshalVersionRefs = 3

// MaxMarshalDepth is CPython's limit on nesting.
const MaxMarshalDepth = 2000

// Every marshalled object starts with one of these tags.
const (
	tagNull               = '0' // ends a dict
	tagNone               = 'N'
	tagFalse              = 'F'
	tagTrue               = 'T'
	tagStopIteration      = 'S'
	tagEllipsis           = '.'
	tagInt32              = 'i'
	tagInt64              = 'I' // no longer written
	tagLong               = 'l'
	tagTextFloat          = 'f'
	tagFloat              = 'g'
	tagTextComplex        = 'x'
	tagComplex            = 'y'
	tagBytes              = 's'
	tagUnicode            = 'u'
	tagInterned           = 't'
	tagASCII              = 'a'
	tagASCIIInterned      = 'A'
	tagShortASCII         = 'z'
	tagShortASCIIInterned = 'Z'
	tagTuple              = '('
	tagSmallTuple         = ')'
	tagList               = '['
	tagDict               = '{'
	tagSet                = '<'
	tagFrozenSet          = '>'
	tagSlice              = ':'
	tagCode               = 'c'
	tagRef                = 'r'

	// flagRef is added to the tag of an object that a later tagRef may name.
	flagRef = 0x80

	longDigitBits = 15
)

// Object is a node in the graph of anything that marshal can hold, which is more than constants.
// Python's marshal module converts between these and run-time values. One Python object is one
// *Object, so the graph may have shared nodes and cycles.
type Object struct {
	Kind ObjectKind
	// Const is the value of an ObjectConst. Reading also sets it on tuples, frozensets and slices
	// made only of constants, but it may then be exponentially larger than the graph.
	Const    Const
	Items    []*Object // for a dict, keys alternate with values
	Shared   bool      // the node may be reached more than once
	Interned bool      // for a Str
}

// ObjectKind is the type of an Object.
type ObjectKind uint8

// The kinds of Object.
const (
	ObjectConst ObjectKind = iota
	ObjectStopIteration
	ObjectTuple
	ObjectList
	ObjectDict
	ObjectSet
	ObjectFrozenSet
	ObjectSlice
)

// MarshalError reports data that cannot be read, or an object that cannot be written.
type MarshalError struct {
	Kind MarshalErrorKind
	Msg  string
}

func (e *MarshalError) Error() string { return e.Msg }

// MarshalErrorKind selects the Python exception that a MarshalError becomes.
type MarshalErrorKind uint8

// The kinds of MarshalError.
const (
	MarshalValueError MarshalErrorKind = iota
	MarshalEOFError
	MarshalTypeError
)

// marshalFailure carries an error up through the recursion of the reader or the writer.
type marshalFailure struct{ err error }

func failMarshal(kind MarshalErrorKind, msg string) {
	panic(marshalFailure{&MarshalError{kind, msg}})
}

func catchMarshalFailure(err *error) {
	switch r := recover().(type) {
	case nil:
	case marshalFailure:
		*err = r.err
	default:
		panic(r)
	}
}
