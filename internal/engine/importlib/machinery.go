package importlib

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/loader"
)

// The two modules that hold the machinery. They pose as frozen, which they are in CPython.
var (
	bootstrapModule = &object.ModuleDef{
		Name:           "_frozen_importlib",
		Doc:            "The core of the import system. Use it through module importlib.",
		Functions:      bootstrapFunctions,
		ReplacesSource: true,
		Types:          []*object.Type{moduleLockType, lockManagerType, deadlockError},
	}
	externalModule = &object.ModuleDef{
		Name:           "_frozen_importlib_external",
		Doc:            "The part of the import system that uses files. Use it through module importlib.",
		Functions:      externalFunctions,
		ReplacesSource: true,
		Constants: func(add func(string, object.Value)) {
			add("MAGIC_NUMBER", object.SharedBytes(string(binary.LittleEndian.AppendUint32(nil, loader.Magic))).Value())
			add("path_sep", object.SharedStr("/").Value())
			add("path_separators", object.SharedStr("/").Value())
			add("_PYCACHE", names.__pycache__.Value())
		},
	}
)

// machinery is the Python objects of one interpreter's import system.
//
//py:state
type machinery struct {
	bootstrap, external *object.Module

	spec, builtinImporter, frozenImporter               object.Value
	pathFinder, fileFinder                              object.Value
	sourceFileLoader, sourcelessLoader, extensionLoader object.Value
	namespacePath, namespaceLoader                      object.Value

	directoryHook   *pathHook
	fileMethods     []object.Value // those named by overridable, as SourceFileLoader first had them
	cacheFromSource object.Value   // as the module first had it

	lockRefs *object.Dict // weak references to what _get_module_lock has returned, by name; made on demand
}

// classes returns the machinery, which it makes if need be. That runs no Python code.
func (r *run) classes() *machinery {
	m := machineryKey.Get(r.t)
	if m.bootstrap == nil {
		r.always(func() { r.sys.shared.buildMachinery(r) })
	}
	return m
}

func (r *run) buildMachinery() {
	m := machineryKey.Get(r.t)
	m.bootstrap, m.external = bootstrapModule.Create(r.t), externalModule.Create(r.t)
	m.bootstrap.Set(r.t, names._bootstrap_external, m.external.Value())
	m.external.Set(r.t, names._bootstrap, m.bootstrap.Value())

	m.spec = r.class(m.bootstrap, names.ModuleSpec, specFunctions)
	r.addProperties(m.spec, specGetterFunctions, specSetterFunctions)
	m.builtinImporter = r.class(m.bootstrap, names.BuiltinImporter, builtinImporterFunctions)
	r.set(m.builtinImporter, names._ORIGIN, builtinOrigin)
	m.frozenImporter = r.class(m.bootstrap, names.FrozenImporter, frozenImporterFunctions)
	r.set(m.frozenImporter, names._ORIGIN, names.frozen.Value())
	r.buildLoaders(m)
	r.buildFinders(m)

	for _, module := range [...]*object.Module{m.bootstrap, m.external} {
		name := module.Get(names.__name__)
		r.initModule(r.frozenSpec(m.frozenImporter, name), module.Value(), false)
		r.do(func() (object.Value, error) { return r.t.Interp.Modules.SetDefault(r.t, name, module.Value()) })
	}
}

func (r *run) buildLoaders(m *machinery) {
	basics := r.class(m.external, names._LoaderBasics, basicsFunctions)
	source := r.class(m.external, names.SourceLoader, sourceLoaderFunctions, basics)
	file := r.class(m.external, names.FileLoader, fileLoaderFunctions)
	m.sourceFileLoader = r.class(m.external, names.SourceFileLoader, sourceFileFunctions, file, source)
	m.sourcelessLoader = r.class(m.external, names.SourcelessFileLoader, sourcelessFunctions, file, basics)
	m.extensionLoader = r.class(m.external, names.ExtensionFileLoader, extensionFunctions, file, basics)
	r.class(m.external, names.AppleFrameworkLoader, nil, m.extensionLoader)
	m.namespaceLoader = r.class(m.external, names.NamespaceLoader, namespaceLoaderFunctions)
	m.external.Set(r.t, names._NamespaceLoader, m.namespaceLoader)
	for _, name := range overridable {
		m.fileMethods = append(m.fileMethods, r.attr(m.sourceFileLoader, name))
	}
	m.cacheFromSource = m.external.Get(names.cache_from_source)

	bytecode := r.list(r.str(".pyc"))
	m.external.Set(r.t, names.SOURCE_SUFFIXES, r.list(r.str(".py")))
	m.external.Set(r.t, names.BYTECODE_SUFFIXES, bytecode)
	m.external.Set(r.t, names.DEBUG_BYTECODE_SUFFIXES, bytecode)
	m.external.Set(r.t, names.OPTIMIZED_BYTECODE_SUFFIXES, bytecode)
	m.external.Set(r.t, names.EXTENSION_SUFFIXES, extensionSuffixes(r.t))
}

func (r *run) buildFinders(m *machinery) {
	m.pathFinder = r.class(m.external, names.PathFinder, pathFinderFunctions)
	m.fileFinder = r.class(m.external, names.FileFinder, fileFinderFunctions)
	r.addProperties(m.fileFinder, fileFinderGetterFunctions, fileFinderSetterFunctions)
	m.namespacePath = r.class(m.external, names._NamespacePath, namespacePathFunctions)
	r.set(m.namespacePath, names._epoch, object.Int(0))
	r.class(m.external, names.WindowsRegistryFinder, registryFinderFunctions)
	m.directoryHook = newPathHook(r.t, m.fileFinder, r.fileLoaders())
	m.directoryHook.isShared = true
}

// class makes a class in a module. A function whose first parameter is self becomes a method, one
// that starts with cls a class method, and any other a static method.
func (r *run) class(module *object.Module, name *object.Str, functions []object.FuncDef, bases ...object.Value) object.Value {
	t := r.t
	namespace := t.NewDictSized(len(functions) + 4)
	namespace.SetStr(t, names.__module__, module.Get(names.__name__))
	for i := range functions {
		fn := t.NewNativeMethod(&functions[i])
		switch parameters := strings.TrimLeft(strings.TrimPrefix(functions[i].Signature, "($module"), ", /"); {
		case strings.HasPrefix(parameters, "cls"):
			fn = t.NewClassMethod(fn)
		case !strings.HasPrefix(parameters, "self"):
			fn = t.NewStaticMethod(fn)
		}
		namespace.SetStr(t, t.InternText(functions[i].Name), fn)
	}
	class := r.do(func() (object.Value, error) {
		class, err := t.NewClass(object.TypeType, name, t.NewTuple(bases...), namespace)
		if err != nil {
			return object.Null, err
		}
		return class.Value(), nil
	})
	module.Set(t, name, class)
	return class
}

func (r *run) addProperties(class object.Value, getters, setters []object.FuncDef) {
	for i := range getters {
		name, setter := getters[i].Name, object.Null
		if j := slices.IndexFunc(setters, func(def object.FuncDef) bool { return def.Name == name }); j >= 0 {
			setter = r.t.NewNativeMethod(&setters[j])
		}
		r.set(class, r.t.InternText(name), r.t.NewProperty(r.t.NewNativeMethod(&getters[i]), setter))
	}
}

// fileLoaders returns pairs of a loader class and its suffixes.
func (r *run) fileLoaders() []object.Value {
	m := r.classes()
	return []object.Value{
		r.keep(r.t.Pack(m.extensionLoader, extensionSuffixes(r.t)), nil),
		r.keep(r.t.Pack(m.sourceFileLoader, r.attr(m.external.Value(), names.SOURCE_SUFFIXES)), nil),
		r.keep(r.t.Pack(m.sourcelessLoader, r.attr(m.external.Value(), names.BYTECODE_SUFFIXES)), nil),
	}
}

//py:function external._get_supported_file_loaders()
func supportedFileLoaders(t *object.Thread) (object.Value, error) {
	r := begin(t)
	return r.end(r.list(r.fileLoaders()...))
}

//py:function bootstrap._call_with_frames_removed(f, /, *args, **kwds)
func callWithFramesRemoved(t *object.Thread, fn object.Value, args []object.Value, keywords *object.Dict) (object.Value, error) {
	return t.CallDict(fn, args, keywords)
}

// The machinery is a state of its own, so that a copy of a template takes it over only if it imports.
var machineryKey = object.NewStateKey[machinery]()
