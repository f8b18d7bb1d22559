package sys

import (
	_ "embed"
	"math"
	"runtime"
	"strings"
	"sync"
	"unicode"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/loader"
)

// The version of Python that subpy implements.
const (
	major, minor, micro = 3, 14, 6

	versionText = "3.14.6"
	hexVersion  = major<<24 | minor<<16 | micro<<8 | 0xF0
)

// minIntMaxStrDigits is the lowest limit on the digits of an int, other than none.
const minIntMaxStrDigits = 640

var (
	versionInfoType = sealed(object.NewStructSequence("sys.version_info", []string{"major", "minor", "micro", "releaselevel", "serial"}, 5))
	floatInfoType   = object.NewStructSequence("sys.float_info", []string{
		"max", "max_exp", "max_10_exp", "min", "min_exp", "min_10_exp", "dig", "mant_dig", "epsilon", "radix", "rounds",
	}, 11)
	intInfoType = object.NewStructSequence("sys.int_info", []string{
		"bits_per_digit", "sizeof_digit", "default_max_str_digits", "str_digits_check_threshold",
	}, 4)
	hashInfoType = object.NewStructSequence("sys.hash_info", []string{
		"width", "modulus", "inf", "nan", "imag", "algorithm", "hash_bits", "seed_bits", "cutoff",
	}, 9)
	threadInfoType = object.NewStructSequence("sys.thread_info", []string{"name", "lock", "version"}, 3)
)

func shared(text string) object.Value { return object.SharedStr(text).Value() }

func versionInfo() object.Value {
	return object.SharedStructSequence(versionInfoType, object.Int(major), object.Int(minor), object.Int(micro), shared("final"), object.Int(0))
}

func addConstants(add func(string, object.Value)) {
	integer, float := object.Int[int], object.Float
	add("version", shared(versionText+" (subpy) ["+runtime.Version()+"]"))
	add("version_info", versionInfo())
	add("hexversion", integer(hexVersion))
	add("api_version", integer(1013))
	add("copyright", shared("Python is copyright the Python Software Foundation and others."))
	add("platform", shared(runtime.GOOS))
	add("platlibdir", shared("lib"))
	add("abiflags", shared(""))
	add("_framework", shared(""))
	add("_home", object.None)
	add("_git", object.SharedTuple(shared("subpy"), shared(""), shared("")).Value())
	add("byteorder", shared("little"))
	add("maxsize", integer(math.MaxInt))
	add("maxunicode", integer(unicode.MaxRune))
	add("float_repr_style", shared("short"))
	add("float_info", object.SharedStructSequence(floatInfoType,
		float(math.MaxFloat64), integer(1024), integer(308), float(0x1p-1022), integer(-1021), integer(-307),
		integer(15), integer(53), float(0x1p-52), integer(2), integer(1)))
	add("int_info", object.SharedStructSequence(intInfoType,
		integer(64), integer(8), integer(settings.DefaultIntMaxStrDigits), integer(minIntMaxStrDigits)))
	add("hash_info", object.SharedStructSequence(hashInfoType,
		integer(64), integer(1<<61-1), integer(314159), integer(0), integer(1000003),
		shared("foldhash"), integer(32), integer(128), integer(0)))
	add("thread_info", object.SharedStructSequence(threadInfoType, shared("goroutine"), object.None, shared(runtime.Version())))
}

func buildImplementation(t *object.Thread, _ *object.Module) (object.Value, error) {
	namespace := t.NewNamespace().Value()
	t.SetOwnAttr(namespace, names.name, names.subpy.Value())
	t.SetOwnAttr(namespace, names.cache_tag, t.Text(loader.CacheTag))
	t.SetOwnAttr(namespace, names.version, versionInfo())
	t.SetOwnAttr(namespace, names.hexversion, object.Int(hexVersion))
	t.SetOwnAttr(namespace, names.supports_isolated_interpreters, object.True)
	return namespace, nil
}

//go:generate sh -c "$CPYTHON -c 'import sys; print(*sorted(sys.stdlib_module_names), sep=chr(10))' > stdlib_names.txt"
//go:embed stdlib_names.txt
var stdlibNames string

var stdlibModuleNames = sync.OnceValue(func() object.Value {
	var items []object.Value
	for name := range strings.FieldsSeq(stdlibNames) {
		items = append(items, shared(name))
	}
	return object.SharedFrozenSet(items...)
})

func buildStdlibModuleNames(*object.Thread, *object.Module) (object.Value, error) {
	return stdlibModuleNames(), nil
}

var jitModule = &object.ModuleDef{Name: "sys._jit", Doc: "Questions about a JIT compiler, which subpy does not have.", Functions: jitFunctions}

func buildJIT(t *object.Thread, _ *object.Module) (object.Value, error) {
	return jitModule.Create(t).Value(), nil
}

//py:function jit.is_available()
//py:function jit.is_enabled()
//py:function jit.is_active()
//py:function is_remote_debug_enabled()
//py:function is_stack_trampoline_active()
func lacksFeature() bool { return false }

//py:function _is_gil_enabled()
func isGILEnabled() bool { return true }

//py:function getdefaultencoding()
//py:function getfilesystemencoding()
func encoding() string { return "utf-8" }

//py:function getfilesystemencodeerrors()
func filesystemErrors() string { return "surrogateescape" }

// sealed keeps scripts from making instances of a struct sequence type.
func sealed(typ *object.Type) *object.Type {
	typ.Slots.New = func(t *object.Thread, cls *object.Type, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.Null, t.TypeErrorf("cannot create '%s' instances", cls.Name)
	}
	return typ
}
