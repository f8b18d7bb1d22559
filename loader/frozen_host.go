package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsModuleName reports whether name is an absolute, dotted name that could be a module's.
func IsModuleName(name string) bool {
	isForeign := func(r rune) bool { return r == '/' || unicode.IsSpace(r) || unicode.IsControl(r) }
	return utf8.ValidString(name) && !slices.Contains(strings.Split(name, "."), "") && !strings.ContainsFunc(name, isForeign)
}

// FrozenFile returns the frozen module for the contents of a .py or .pyc file. The file's path,
// as below an entry of sys.path, names the module: shop/cart.py is shop.cart, and
// shop/__init__.py is the package shop. Only the header of a .pyc file is checked.
func FrozenFile(file string, data []byte) (Frozen, error) {
	suffix := path.Ext(file)
	stem, isPackage := strings.CutSuffix(strings.TrimSuffix(file, suffix), "/__init__")
	f := Frozen{Name: strings.ReplaceAll(stem, "/", "."), Package: isPackage}
	switch {
	case !isModuleFile(file):
		return Frozen{}, fmt.Errorf("freezing %s: it is neither a .py nor a .pyc file", file)
	case stem == "__init__" || strings.Contains(stem, ".") || !IsModuleName(f.Name):
		return Frozen{}, fmt.Errorf("freezing %s: the path does not name a module, as shop/cart%s does", file, suffix)
	case suffix == ".pyc":
		if _, err := ParseHeader(data); err != nil {
			return Frozen{}, fmt.Errorf("freezing %s: it is not a .pyc file of Python 3.14: %w", file, err)
		}
		f.Code = data[HeaderSize:]
	case len(data) == 0:
		f.Source = "\n" // an empty Source would exclude the module
	default:
		f.Source = string(data)
	}
	return f, nil
}

func isModuleFile(name string) bool { return path.Ext(name) == ".py" || path.Ext(name) == ".pyc" }

// FrozenTree returns a [FrozenFile] for each .py and .pyc file of fsys, whose root is like an entry
// of sys.path. It passes over hidden names and __pycache__. A folder that holds modules must have
// an __init__ file, which go:embed leaves out unless its pattern starts with "all:".
func FrozenTree(fsys fs.FS) ([]Frozen, error) {
	var modules []Frozen
	err := fs.WalkDir(fsys, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return err
		}
		isIgnored := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__"
		if isIgnored && entry.IsDir() {
			return fs.SkipDir
		}
		if isIgnored || entry.IsDir() || !isModuleFile(file) {
			return nil
		}
		data, err := fs.ReadFile(fsys, file)
		if err != nil {
			return err
		}
		f, err := FrozenFile(file, data)
		modules = append(modules, f)
		return err
	})
	if err == nil {
		err = checkFrozen(modules, true)
	}
	if err != nil {
		return nil, err
	}
	return modules, nil
}

// CheckFrozen returns an error if a host's modules are malformed, or disagree with one another.
// It decodes none of them. A submodule's package need not be among them, since it may be on the path.
func CheckFrozen(modules []Frozen) error { return checkFrozen(modules, false) }

func checkFrozen(modules []Frozen, needsPackages bool) error {
	isPackage := make(map[string]bool, len(modules))
	for _, f := range modules {
		if _, isTaken := isPackage[f.Name]; isTaken {
			return fmt.Errorf("frozen module %q is given twice", f.Name)
		}
		if err := f.check(); err != nil {
			return fmt.Errorf("frozen module %q: %w", f.Name, err)
		}
		isPackage[f.Name] = f.Package
	}
	for _, f := range modules {
		parent := f.Name[:max(strings.LastIndexByte(f.Name, '.'), 0)]
		switch canHold, isFrozen := isPackage[parent]; {
		case isFrozen && !canHold:
			return fmt.Errorf("frozen module %q: %s is not a package", f.Name, parent)
		case !isFrozen && parent != "" && needsPackages:
			return fmt.Errorf(`frozen module %q: package %s has no __init__.py (go:embed leaves that out without "all:")`, f.Name, parent)
		}
	}
	return nil
}

func (f *Frozen) check() error {
	_, headerErr := ParseHeader(f.Code)
	switch hasCode, hasSource, hasFile := f.Code != nil, f.Source != "", f.File != ""; {
	case !IsModuleName(f.Name):
		return errors.New("that is not the name of a module")
	case slices.ContainsFunc(bootstrapModules[:], func(own Frozen) bool { return own.Name == f.Name }):
		return errors.New("import itself needs that module, so it cannot be replaced")
	case hasCode && hasSource, hasCode && hasFile, hasSource && hasFile:
		return errors.New("it has more than one of Code, Source and File")
	case hasFile && (!fs.ValidPath(f.File) || path.Ext(f.File) != ".py"):
		return errors.New("its File is not the path of a .py file within the standard library")
	case f.Deflated && !hasCode:
		return errors.New("it is Deflated, but has no Code")
	case !f.Deflated && headerErr == nil:
		return errors.New("its Code starts with a .pyc header: use loader.FrozenFile")
	}
	return nil
}
