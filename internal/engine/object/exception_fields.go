package object

// StopIterationObject is an instance of StopIteration.
//
//py:exception StopIteration
//py:doc An iterator has no more items.
type StopIterationObject struct {
	Exception
	Result Value `py:"value,writable"`
}

// SystemExitObject is an instance of SystemExit.
//
//py:exception SystemExit base=BaseException
//py:doc A request to end the program.
type SystemExitObject struct {
	Exception
	Code Value `py:"code,writable"`
}

// AttributeErrorObject is an instance of AttributeError.
//
//py:exception AttributeError
//py:doc An attribute is missing, or cannot be set.
type AttributeErrorObject struct {
	Exception
	Name   Value `py:"name,writable"`
	Object Value `py:"obj,writable"`
}

// NameErrorObject is an instance of NameError.
//
//py:exception NameError
//py:doc A name is not defined.
type NameErrorObject struct {
	Exception
	Name Value `py:"name,writable"`
}

// ImportErrorObject is an instance of ImportError.
//
//py:exception ImportError
//py:doc A module, or a name in one, cannot be imported.
type ImportErrorObject struct {
	Exception
	Message  Value `py:"msg,writable"`
	Name     Value `py:"name,writable"`
	Path     Value `py:"path,writable"`
	NameFrom Value `py:"name_from,writable"`
}

// OSErrorObject is an instance of OSError.
//
//py:exception OSError
//py:doc The operating system reported an error.
type OSErrorObject struct {
	Exception
	Errno     Value `py:"errno,writable"`
	Strerror  Value `py:"strerror,writable"`
	Filename  Value `py:"filename,writable"`
	Filename2 Value `py:"filename2,writable"`
	Written   Value // characters_written, or null
}

// SyntaxErrorObject is an instance of SyntaxError.
//
//py:exception SyntaxError
//py:doc Source code is not valid Python.
type SyntaxErrorObject struct {
	Exception
	Message          Value `py:"msg,writable"`
	Filename         Value `py:"filename,writable"`
	Line             Value `py:"lineno,writable"`
	Offset           Value `py:"offset,writable"`
	Text             Value `py:"text,writable"`
	EndLine          Value `py:"end_lineno,writable"`
	EndOffset        Value `py:"end_offset,writable"`
	PrintFileAndLine Value `py:"print_file_and_line,writable"`
	Metadata         Value `py:"_metadata,writable"`
}
