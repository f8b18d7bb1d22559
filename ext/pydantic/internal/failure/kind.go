package failure

// A Kind is a type of error that pydantic documents.
type Kind struct {
	name                   string
	template, jsonTemplate string
	fields                 []field
}

// A field is an entry in the context of a kind.
type field struct {
	name  string
	class fieldClass
}

type fieldClass uint8

const (
	textField fieldClass = iota
	countField
	optionalCountField
	offsetField
	numberField
	anyField
)

func text(name string) field          { return field{name, textField} }
func count(name string) field         { return field{name, countField} }
func optionalCount(name string) field { return field{name, optionalCountField} }
func offset(name string) field        { return field{name, offsetField} }
func number(name string) field        { return field{name, numberField} }
func anything(name string) field      { return field{name, anyField} }

// kinds is written only during package initialisation.
var kinds []*Kind

func define(name, template string, fields ...field) *Kind {
	k := &Kind{name, template, template, fields}
	kinds = append(kinds, k)
	return k
}

func (k *Kind) inJSON(template string) *Kind {
	k.jsonTemplate = template
	return k
}
