// Package expat is a push parser of XML 1.0, with the events, error codes and positions of the
// C library of that name. It does not validate, and opens nothing: external entities are its client's job.
package expat

// An Event is something that a parser reports. Its arguments are those of pyexpat's handler.
type Event uint8

// The events.
const (
	StartElement Event = iota
	EndElement
	ProcessingInstruction
	CharacterData
	UnparsedEntityDecl
	NotationDecl
	StartNamespaceDecl
	EndNamespaceDecl
	Comment
	StartCdataSection
	EndCdataSection
	Default // markup for which no other event was wanted
	NotStandalone
	ExternalEntityRef
	StartDoctypeDecl
	EndDoctypeDecl
	EntityDecl
	XMLDecl
	ElementDecl
	AttlistDecl
	SkippedEntity
	EventCount
)

// A Client receives a parser's events. Any error from it ends the parse.
type Client interface {
	Wants(Event) bool
	// Handle may not keep args. Its result counts only for NotStandalone and ExternalEntityRef.
	Handle(event Event, args []Arg) (accepted bool, err error)
	// Charset returns the character of each byte in an encoding, with U+FFFD where there is none.
	Charset(name string) (*[256]rune, error)
	// Reserve is called before the parser keeps more memory.
	Reserve(bytes int) error
	// Poll is called often.
	Poll() error
}

// An ArgKind says which field of an Arg holds its value.
type ArgKind uint8

// The kinds of argument.
const (
	Absent     ArgKind = iota
	Text               // in Text
	Name               // in Text, and likely to come again
	Number             // in Number
	Attributes         // in Attributes, of which the first Number were specified and the rest are defaults
	Content            // in Model
)

// An Arg is an argument of an event.
type Arg struct {
	Kind       ArgKind
	Text       string
	Number     int
	Attributes []Attribute
	Model      *Model
}

func textArg(s string) Arg { return Arg{Kind: Text, Text: s} }
func nameArg(s string) Arg { return Arg{Kind: Name, Text: s} }

func optionalArg(s string) Arg {
	if s == "" {
		return Arg{}
	}
	return nameArg(s)
}

func flagArg(b bool) Arg {
	if b {
		return Arg{Kind: Number, Number: 1}
	}
	return Arg{Kind: Number}
}

// An Attribute is a name and a normalized value.
type Attribute struct {
	Name, Value string
	offset      int
	isRaw       bool // the value has references or white space to replace
}

// A Model is what an element may contain.
type Model struct {
	Type       int
	Quantifier int // 0, or 1 to 3 for ?, * and +
	Name       string
	Children   []*Model
}

// The types of Model.
const (
	EmptyModel = iota + 1
	AnyModel
	MixedModel
	NameModel
	ChoiceModel
	SequenceModel
)
