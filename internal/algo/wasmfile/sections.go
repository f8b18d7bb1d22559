package wasmfile

import (
	"bytes"
	"slices"
	"strconv"
)

const magic = "\x00asm\x01\x00\x00\x00"

// The identifiers of sections.
const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
)

// sectionOrder is the order in which sections must come.
var sectionOrder = []byte{
	typeSection, importSection, functionSection, tableSection, memorySection, globalSection,
	exportSection, startSection, elementSection, dataCountSection, codeSection, dataSection,
}

// A rewriter turns the sections of a file into those of File.Binary.
type rewriter struct {
	File
	out   [dataCountSection + 1]list
	names list // of functions

	types        []Signature
	tables       []table
	hasDataCount bool
	growsTables  bool
	intricacy    int
	lowered      map[int]bool // the globals from which a function subtracts a constant
	stackName    int          // the global that is named __stack_pointer, or -1
}

type table struct {
	typ      ValueType
	min, max int
}

// Read reads and rewrites a file. Its error is an [*Error]. The result refers to data.
func Read(data []byte) (_ *File, err error) {
	defer catch(&err)
	r := &reader{data, len(data)}
	switch {
	case len(data) > MaxSize:
		r.fail(TooLarge)
	case !bytes.HasPrefix(data, []byte(magic[:4])):
		r.fail("it does not start as a WebAssembly binary does")
	case !bytes.Equal(r.bytes(len(magic)), []byte(magic)):
		r.fail("it is a component, or of a version other than 1")
	}
	w := &rewriter{File: File{Start: -1, StackPointer: -1}, lowered: map[int]bool{}, stackName: -1}
	for allowed := sectionOrder; len(r.data) > 0; {
		id := r.byte()
		section := r.part()
		if id == customSection {
			w.custom(section)
			continue
		}
		at := slices.Index(allowed, id)
		if at < 0 {
			section.fail("section %d is out of order, or not one of WebAssembly 2.0", id)
		}
		allowed = allowed[at+1:]
		w.section(id, section)
		section.finish()
	}
	if len(w.Imports)+w.out[codeSection].count != len(w.Functions) {
		r.fail("a function has no code")
	}
	w.findStackPointer()
	w.Binary = w.assemble()
	return new(w.File), nil
}

func (w *rewriter) section(id byte, r *reader) {
	each := func(what string, most int, read func(*reader)) {
		for range r.count(what, most) {
			read(r)
		}
	}
	switch id {
	case typeSection:
		each("types", maxItems, w.signature)
	case importSection:
		each("imports", maxLinks, w.importFunction)
	case functionSection:
		each("functions", maxItems, func(r *reader) { w.declare(r, w.out[functionSection].add()) })
	case tableSection:
		each("tables", maxTables, w.table)
	case memorySection:
		each("memory", 1, w.memory)
	case globalSection:
		each("globals", maxItems, w.global)
	case exportSection:
		each("exports", maxLinks, w.export)
	case startSection:
		w.Start = r.index("function", len(w.Functions))
		if start := w.Functions[w.Start]; len(start.Params)+len(start.Results) > 0 {
			r.fail("its start function takes or returns values")
		}
	case elementSection:
		each("element segments", maxLinks, w.elements)
	case dataCountSection:
		r.u32()
		w.hasDataCount = true
	case codeSection:
		each("function bodies", len(w.Functions)-len(w.Imports), func(r *reader) { w.function(r.part()) })
	case dataSection:
		each("data segments", maxLinks, w.data)
	}
}

const functionForm = 0x60

func (w *rewriter) signature(r *reader) {
	if r.byte() != functionForm {
		r.fail("a type is not that of a function")
	}
	out := w.out[typeSection].add()
	out.bytes(functionForm)
	values := func(what string) (types []ValueType) {
		n := r.count(what, maxValues)
		for out.u32(n); n > 0; n-- {
			types = append(types, r.valueType())
			out.bytes(byte(types[len(types)-1]))
		}
		return types
	}
	w.types = append(w.types, Signature{values("parameters in a function"), values("results in a function")})
}

func (w *rewriter) declare(r *reader, out *writer) {
	typ := r.index("type", len(w.types))
	w.Functions = append(w.Functions, w.types[typ])
	out.u32(typ)
}

func (w *rewriter) importFunction(r *reader) {
	module, name := r.name(), r.name()
	if Kind(r.byte()) != FunctionKind {
		r.fail("it imports %s.%s, and only functions can be imported", module, name)
	}
	w.declare(r, w.addImport())
	if w.Imports = append(w.Imports, Import{module, name, w.Functions[len(w.Imports)]}); !w.Imports[len(w.Imports)-1].HasOnlyNumbers() {
		r.fail("its import %s.%s takes or returns something other than numbers", module, name)
	}
}

// addImport returns the writer for the import's type.
func (w *rewriter) addImport() *writer {
	name := strconv.Itoa(w.out[importSection].count)
	out := w.out[importSection].add()
	out.part([]byte(Host))
	out.part([]byte(name))
	out.bytes(byte(FunctionKind))
	return out
}

// shifted returns the index of a function once the last import is there.
func (w *rewriter) shifted(function int) int {
	if function >= len(w.Imports) {
		return function + 1
	}
	return function
}

func (r *reader) limits(what string, most int) (least, greatest int) {
	flags := r.byte()
	if flags > 1 {
		r.fail("its %s is shared or has 64-bit addresses", what)
	}
	if least, greatest = r.u32(), most; flags == 1 {
		greatest = r.u32()
	}
	if least > min(greatest, most) {
		r.fail("its %s starts with %d, and may have at most %d", what, least, min(greatest, most))
	}
	return least, min(greatest, most)
}

func (w *rewriter) table(r *reader) {
	t := table{typ: r.valueType()}
	t.min, t.max = r.limits("table", maxTableSize)
	w.tables = append(w.tables, t)
}

func (w *rewriter) memory(r *reader) {
	w.HasMemory = true
	w.MinPages, w.MaxPages = r.limits("memory", 1<<16-1) // the last page would make its size overflow 32 bits
	out := w.out[memorySection].add()
	out.op(1, w.MinPages)
	out.u32(w.MaxPages)
}

// constant copies an expression of one instruction, and returns its value if that is an i32.
func (w *rewriter) constant(r *reader, out *writer) (value int32, isI32 bool) {
	op := r.byte()
	switch out.bytes(op); op {
	case opI32Const:
		value, isI32 = int32(r.signed(32)), true
		out.signed(int64(value))
	case opI64Const, opF32Const, opF64Const, opRefNull, opRefFunc:
		w.operands(op, r, out)
	case opVector:
		if r.u32() != vectorConst {
			r.fail("an initial value is not a constant")
		}
		out.bytes(vectorConst)
		out.bytes(r.bytes(16)...)
	default:
		r.fail("an initial value is not a constant")
	}
	if out.bytes(opEnd); r.byte() != opEnd {
		r.fail("an initial value is not a constant")
	}
	return value, isI32
}

func (w *rewriter) global(r *reader) {
	g, mutability := Global{Type: r.valueType()}, r.byte()
	out := w.out[globalSection].add()
	out.bytes(byte(g.Type), mutability)
	value, isI32 := w.constant(r, out)
	g.IsMutable = mutability != 0
	g.mayBeStackPointer = g.IsMutable && isI32 && value > 0 && value%16 == 0
	w.Globals = append(w.Globals, g)
}

func (w *rewriter) export(r *reader) {
	e := Export{Name: r.name(), Kind: Kind(r.byte())}
	switch e.Kind {
	case FunctionKind:
		e.Index = r.index("function", len(w.Functions))
	case TableKind:
		e.Index = r.index("table", len(w.tables))
	case MemoryKind:
		e.Index = r.index("memory", w.out[memorySection].count)
	case GlobalKind:
		if e.Index = r.index("global", len(w.Globals)); e.Name == stackPointerName {
			w.stackName = e.Index
		}
	default:
		r.fail("the export %s is of no kind in WebAssembly 2.0", e.Name)
	}
	w.Exports = append(w.Exports, e)
}

func (w *rewriter) elements(r *reader) {
	const isPassive, hasTable, hasExpressions = 1, 2, 4
	out, flags := w.out[elementSection].add(), r.index("form of element segment", 8)
	if out.u32(flags); flags&(isPassive|hasTable) == hasTable {
		out.u32(r.index("table", len(w.tables)))
	}
	if flags&isPassive == 0 {
		w.constant(r, out)
	}
	if flags&(isPassive|hasTable) != 0 && flags&hasExpressions != 0 {
		out.bytes(byte(r.valueType()))
	} else if flags&(isPassive|hasTable) != 0 {
		out.u32(r.index("kind of element", 1))
	}
	n := r.count("elements in a segment", maxTableSize)
	for out.u32(n); n > 0; n-- {
		if w.TableSize++; flags&hasExpressions != 0 {
			w.constant(r, out)
		} else {
			out.u32(w.shifted(r.index("function", len(w.Functions))))
		}
	}
}

// data leaves an empty passive segment in place of an active one, which is what that is once it has been used.
func (w *rewriter) data(r *reader) {
	const active, passive = 0, 1
	out, form := w.out[dataSection].add(), r.index("form of data segment", 3)
	if out.u32(passive); form == passive {
		out.part(r.part().data)
		return
	}
	if form != active {
		r.index("memory", 1)
	}
	offset, isI32 := w.constant(r, new(writer))
	segment := Segment{uint32(offset), r.part().data}
	if !isI32 || !w.HasMemory || int(segment.Offset)+len(segment.Data) > w.MinPages*PageSize {
		r.fail("its data does not fit in its memory")
	}
	w.Data = append(w.Data, segment)
	out.u32(0)
}

const stackPointerName = "__stack_pointer"

// The parts of the section of names.
const functionNames, globalNames = 1, 7

// custom keeps the names of functions, for traps. A fault in such a section does not make a file invalid.
func (w *rewriter) custom(r *reader) {
	defer catch(new(error))
	if r.name() != "name" || w.names.count > 0 {
		return
	}
	for len(r.data) > 0 {
		id, part := r.byte(), r.part()
		if id != functionNames && id != globalNames {
			continue
		}
		for range part.count("names", maxItems) {
			index, name := part.u32(), part.name()
			if id == functionNames && index < len(w.Functions) {
				out := w.names.add()
				out.u32(w.shifted(index))
				out.part([]byte(name))
			} else if id == globalNames && name == stackPointerName && index < len(w.Globals) {
				w.stackName = index
			}
		}
	}
}

// findStackPointer goes by the name or, in a stripped file, by what LLVM does: it makes that the first global, which it does not export.
func (w *rewriter) findStackPointer() {
	isExported := slices.ContainsFunc(w.Exports, func(e Export) bool { return e.Kind == GlobalKind && e.Index == 0 })
	switch {
	case w.stackName >= 0 && w.Globals[w.stackName].IsMutable && w.Globals[w.stackName].Type == I32:
		w.StackPointer = w.stackName
	case w.stackName < 0 && w.lowered[0] && w.Globals[0].mayBeStackPointer && !isExported:
		w.StackPointer = 0
	}
}

// The globals that are added, after the file's own.
const (
	fuelGlobal = iota
	depthGlobal
	headroomGlobal
	spareGlobal
	addedGlobals
)

func (w *rewriter) assemble() []byte {
	w.addImport().u32(len(w.types))
	w.out[typeSection].add().bytes(functionForm, 0, 0)
	for _, t := range w.tables {
		if t.max = min(t.max, t.min+maxTableGrowth); !w.growsTables {
			t.max = t.min
		}
		w.TableSize += t.max
		out := w.out[tableSection].add()
		out.bytes(byte(t.typ))
		out.op(1, t.min)
		out.u32(t.max)
	}
	for range addedGlobals {
		w.out[globalSection].add().bytes(byte(I32), 1, opI32Const, 0, opEnd)
	}
	w.addExports()
	out := writer{[]byte(magic)}
	for _, id := range sectionOrder {
		if id == dataCountSection && w.hasDataCount {
			out.section(id, &list{count: w.out[dataSection].count})
		} else if w.out[id].count > 0 {
			out.section(id, &w.out[id])
		}
	}
	var names writer
	names.part([]byte("name"))
	names.section(functionNames, &w.names)
	out.bytes(customSection)
	out.part(names.data)
	return out.data
}

func (w *rewriter) addExports() {
	isAdded := map[string]bool{}
	add := func(name string, kind Kind, index int) {
		if !isAdded[name] {
			isAdded[name] = true
			out := w.out[exportSection].add()
			out.part([]byte(name))
			out.op(byte(kind), index)
		}
	}
	for _, e := range append(slices.Clip(w.Exports), Export{Index: w.Start}) {
		switch {
		case e.Kind == FunctionKind && e.Index >= 0:
			add(FunctionExport(e.Index), FunctionKind, w.shifted(e.Index))
		case e.Kind == GlobalKind:
			add(GlobalExport(e.Index), GlobalKind, e.Index)
		}
	}
	for i, g := range w.Globals {
		if g.IsMutable {
			add(GlobalExport(i), GlobalKind, i)
		}
	}
	if w.HasMemory {
		add(Memory, MemoryKind, 0)
	}
	add(Fuel, GlobalKind, len(w.Globals)+fuelGlobal)
	add(Depth, GlobalKind, len(w.Globals)+depthGlobal)
	add(Headroom, GlobalKind, len(w.Globals)+headroomGlobal)
}

// FunctionExport returns the name in Binary of a function that the file exports or starts with.
func FunctionExport(index int) string { return strconv.Itoa(index) }

// GlobalExport returns the name in Binary of a global that is mutable, or that the file exports.
func GlobalExport(index int) string { return "g" + strconv.Itoa(index) }
