// Command pygen writes glue_gen.go for a package that defines native Python types or functions:
// argument binding, conversions, slot and method tables, casts, well-known names and heap-walk methods.
// Generated glue needs no reflection and no allocation, and is static data until first use.
//
// Usage:
//
//	pygen [DIR]
//
// It rewrites the glue of each package, in DIR or below it, that has a go:generate line for pygen.
//
// # Types
//
//	//py:type NAME [var=VAR] [base=VAR,...] [attrs=FUNC] [slots=FUNC] [FLAG...]
//	//py:exception NAME [var=VAR] [base=VAR,...]
//
// NAME includes the module, as in collections.deque. On a struct, which embeds object.Header or
// its base's struct first, the directive also gives the type that layout and a cast: struct deque
// gets dequeType and asDeque, and struct List gets ListType and AsList. Anywhere else it declares a
// type laid out like its base. An exception is subclassable, derives from Exception by default, and
// its variable is its short name. attrs adds class attributes and slots fills slots, as in TypeSpec.
// The flags are subclassable, dict,
// weakref, sequence, mapping, matchself, method, traceback, relay, iterator (__iter__ returns self),
// generic (has __class_getitem__) and unboxed (has no cast).
//
// A field tagged `py:"name"` or `py:"name,writable"` is an attribute. Null and nil read as None.
//
// # Functions
//
//	//py:function [TABLE.]name(SIGNATURE)   appended to the variable functions, or TABLEFunctions
//	//py:method [OWNER.]name(SIGNATURE)     also py:classmethod and py:staticmethod
//	//py:new [OWNER](SIGNATURE)             also py:init
//	//py:getter [OWNER.]name                also py:setter, whose Value is null for del
//	//py:slot [OWNER.]Slot... [symmetric]   fields of object.Slots; operators are Add, RAdd, IAdd and so on
//	//py:doc TEXT                           a line of __doc__, for a function or a type
//
// OWNER is the short Python name of a type in the package, and defaults to the receiver's. One Go
// function may carry several directives. A symmetric operator slot also serves the reflected
// operator, and gets its operands in source order.
//
// inspect shows SIGNATURE, unless the doc starts with another in parentheses and then a line "--".
//
// The Go function takes an optional *object.Thread; then, if it has no receiver, self (any parameter
// type) or, for new and classmethod, the class; then one parameter for each of SIGNATURE's, which does
// not list self. A function may take its *object.Module first. Parameter types convert as follows.
//
//	Value                  as is; null if omitted with the default ?, which has no Python spelling
//	int, int32, int64      through __index__
//	float64, bool          through __float__ and __bool__
//	string                 the text of a str
//	[]byte                 borrows a bytes-like object for reading
//	*T, a py:type struct   an instance; nil if omitted, or if given None where that is the default
//	any other T            through func toT (ToT if T is exported) of (*Thread, Value) (T, error)
//	[]Value, *Dict         for *args, which must not be kept, and **kwargs, which may be nil
//	Args                   for the whole of (*args, **kwargs), unparsed
//
// Defaults are None, True, False, numbers, strings, b"", (), sys.maxsize and ?. An omitted ?, and an omitted or
// explicit None where None is the default of a basic type, give the zero value. Results are nothing (None),
// Value, bool, int, int32, int64, uint32, float64, string, []byte (adopted) or *T (nil is None), and then an optional error.
//
// # Names
//
// names.write is the well-known *object.Str "write", and needs no declaration. Add an underscore to a Go keyword.
//
// # The heap walk
//
// Each py:type struct, each struct marked //py:state and the structs inside them get a Walk method. It reports the
// objects that their fields lead to, and charges for strings, slices, maps and whatever a pointer owns.
// Numbers and booleans are plain data. Any other field, such as a function, an interface without a Walk method or
// the private memory of another package, is an error unless a tag classes it.
//
//	`walk:"more"`     the struct's method walkMore(*object.Walker) reports it
//	`walk:"weak"`     it leads to objects, and deliberately does not keep them alive
//	`walk:"shared"`   it belongs to the process or to another owner, which answers for it
//	`walk:"opaque"`   it leads to no object, and a script cannot make it large
//
// # Templates
//
// The same structs get a Relink method, which turns a shallow copy into one that stands by itself. It replaces each object
// with its copy, and clones slices, maps and whatever a pointer owns. A field that has a walk tag, or that cannot be
// cloned, needs a copy tag. So does a number that stands for something outside the heap, such as a descriptor.
//
//	`copy:"deep"`     it is cloned after all
//	`copy:"shared"`   it never changes and leads to no object of the interpreter, so all copies have the same
//	`copy:"reset"`    it is zero in the copy
//	`copy:"refused"`  the object cannot be copied unless it is nil
//	`copy:"more"`     the struct's method relinkMore(*object.Copier) sees to it, after the other fields
//
// A struct marked //py:state root is no module's state, and gets no Relink.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const outputName = "glue_gen.go"

func main() {
	flag.Parse()
	if err := updateAll(cmp.Or(flag.Arg(0), ".")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func updateAll(root string) error {
	dirs, err := gluedFolders(root)
	if err != nil {
		return err
	}
	loader, err := newLoader()
	if err != nil {
		return err
	}
	var errs []error
	for _, dir := range dirs {
		errs = append(errs, update(loader, dir))
	}
	return errors.Join(errs...)
}

var generateLine = regexp.MustCompile(`(?m)^//go:generate go run \S*pygen`)

// gluedFolders returns the folders that have glue or ask for it.
func gluedFolders(root string) (dirs []string, err error) {
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		if generateLine.Match(source) || filepath.Base(path) == outputName {
			dirs = append(dirs, filepath.Dir(path))
		}
		return err
	})
	slices.Sort(dirs)
	return slices.Compact(dirs), err
}

func update(loader *loader, dir string) error {
	source, err := generate(loader, dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, outputName)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, source) {
		return nil
	}
	return os.WriteFile(path, source, 0o666)
}
