// Package object defines Python's values: Value, Type, the protocols that operate on them, and
// the built-in types. It knows nothing of bytecode, and reaches Python code through type slots.
//
// Every operation takes the Thread that holds its interpreter's turn, and no object is touched
// without one. The exceptions are shared objects (built-in types, constants, well-known names),
// which all interpreters see and none may write.
//
// Python exceptions are Go errors. The zero Value, called null, stands for "no value": an unbound
// variable, an omitted argument, a missing key, an exhausted iterator.
//
// Native types and functions are plain Go marked with //py: directives, which command pygen documents.
package object

//go:generate go run github.com/subpy/subpy/internal/tools/pygen
