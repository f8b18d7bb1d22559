package object

// StopIterationObject is an instance of StopIteration.
//
//py:exception StopIteration
type StopIterationObject struct {
	Exception
	Result Value `py:"value,writable"`
}

// SystemExitObject is an instance of SystemExit.
//
//py:exception SystemExit base=BaseException
type SystemExitObject struct {
	Exception
	Code Value `py:"code,writable"`
}

// AttributeErrorObject is an instance of AttributeError.
//
//py:exception AttributeError
type AttributeErrorObject struct {
	Exception
	Name   Value `py:"name,writable"`
	Object Value `py:"obj,writable"`
}

// NameErrorObject is an instance of NameError.
//
//py:exception NameError
type NameErrorObject struct {
	Exception
	Name Value `py:"name,writable"`
}

// ImportErrorObject is an instance of ImportError.
//
//py:exception ImportError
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
type OSErrorObject struct {
	Exception
	Errno     Value `py:"errno,writable"`
	Strerror  Value `py:"strerror,writable"`
	Filename  Value `py:"filename,writable"`
	Filename2 Value `py:"filename2,writable"`
}

// SyntaxErrorObject is an instance of SyntaxError.
//
//py:exception SyntaxError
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

// UnicodeEncodeErrorObject is an instance of UnicodeEncodeError.
//
//py:exception UnicodeEncodeError base=UnicodeError
type UnicodeEncodeErrorObject struct {
	Exception
	Encoding Value `py:"encoding,writable"`
	Object   Value `py:"object,writable"`
	Start    Value `py:"start,writable"`
	End      Value `py:"end,writable"`
	Reason   Value `py:"reason,writable"`
}

// UnicodeDecodeErrorObject is an instance of UnicodeDecodeError.
//
//py:exception UnicodeDecodeError base=UnicodeError
type UnicodeDecodeErrorObject struct {
	Exception
	Encoding Value `py:"encoding,writable"`
	Object   Value `py:"object,writable"`
	Start    Value `py:"start,writable"`
	End      Value `py:"end,writable"`
	Reason   Value `py:"reason,writable"`
}

// UnicodeTranslateErrorObject is an instance of UnicodeTranslateError.
//
//py:exception UnicodeTranslateError base=UnicodeError
type UnicodeTranslateErrorObject struct {
	Exception
	Encoding Value `py:"encoding,writable"`
	Object   Value `py:"object,writable"`
	Start    Value `py:"start,writable"`
	End      Value `py:"end,writable"`
	Reason   Value `py:"reason,writable"`
}
