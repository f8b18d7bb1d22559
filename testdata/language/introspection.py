"""What debuggers, test runners and documentation tools ask of the interpreter."""

import ast
import dis
import inspect
import io
import pdb
import pydoc
import sys
import traceback
import types

from checks import raises, subpy_only


def test_a_modified_tree_compiles_with_its_new_positions():
    class Divide(ast.NodeTransformer):
        def visit_Add(self, node):
            return ast.FloorDiv()

    tree = Divide().visit(ast.parse("def f(a, b):\n    return a + b"))
    tree.body[0].body.insert(0, ast.Assign([ast.Name("a", ast.Store())], ast.Constant(12)))
    scope = {}
    exec(compile(ast.increment_lineno(ast.fix_missing_locations(tree), 40), "changed", "exec"), scope)
    assert scope["f"](0, 4) == 3
    try:
        scope["f"](0, 0)
    except ZeroDivisionError as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
    assert (last.filename, last.lineno, last.colno, last.end_colno) == ("changed", 42, 11, 16)


def test_dis_lists_instructions_with_positions():
    code = compile("a.b + c", "", "eval")
    listing = [(i.opname, i.argrepr, i.positions.col_offset) for i in dis.get_instructions(code)]
    assert listing[1:5] == [("LOAD_NAME", "a", 0), ("LOAD_ATTR", "b", 0), ("LOAD_NAME", "c", 6), ("BINARY_OP", "+", 0)]
    assert len(list(code.co_positions())) == len(code.co_code) // 2
    dis.dis("with a: b", file=(text := io.StringIO()), adaptive=True, show_caches=True)
    assert "ExceptionTable:" in text.getvalue()


def test_replaced_code_runs_in_a_function_that_is_warm():
    def f(text):
        return text.upper() + "!"

    for _ in range(100):
        assert f("a") == "A!"
    f.__code__ = f.__code__.replace(co_names=("title",), co_consts=("?",), co_varnames=("word",))
    assert f(word="ab") == "Ab?"


def test_a_caller_sees_writes_to_its_f_locals():
    def change():
        sys._getframe(1).f_locals.update({"plain": 2, "captured": 3, "extra": 4})

    plain = captured = 1
    change()
    assert (plain, (lambda: captured)(), sys._getframe().f_locals["extra"]) == (2, 3, 4)


def test_a_built_traceback_can_be_raised():
    frame = sys._getframe()
    built = types.TracebackType(None, frame, frame.f_lasti, 7)
    built.tb_next = types.TracebackType(None, frame, -1, 9)
    with raises(KeyError) as caught:
        raise KeyError().with_traceback(built)
    assert [line for _, line in traceback.walk_tb(caught.exception.__traceback__)][-2:] == [7, 9]
    with raises(ValueError, "loop"):
        built.tb_next.tb_next = built


def test_pdb_steps_changes_a_variable_and_jumps():
    def double(n):
        return n * 2

    def program():
        n = 1
        n = double(n)
        n = 0
        return n

    last = program.__code__.co_firstlineno + 4
    commands = f"next\nstep\nargs\nnext\n!n = 21\nwhere\nreturn\nnext\njump {last}\np n + 1\ncontinue\n"
    debugger = pdb.Pdb(stdin=io.StringIO(commands), stdout=(screen := io.StringIO()), nosigint=True, readrc=False)
    assert debugger.runcall(program) == 42
    assert "(Pdb) n = 1\n" in screen.getvalue() and "(Pdb) 43\n" in screen.getvalue()


def test_built_ins_have_signatures():
    for function, want in {
        map: "(function, iterable, /, *iterables, strict=False)",
        complex: "(real=0, imag=0)",
        input: "(prompt='', /)",
        sorted: "(iterable, /, *, key=None, reverse=False)",
        "".split: "(sep=None, maxsplit=-1)",
        type.__prepare__: "(name, bases, /, **kwds)",
        io.IOBase: "()",
    }.items():
        assert str(inspect.signature(function)) == want
    for cls in range, slice, super:
        with raises(ValueError):
            inspect.signature(cls)


def test_the_module_of_a_built_in_function_is_writable():
    for function in len, [].append:
        original = function.__module__
        function.__module__ = "elsewhere"
        assert function.__module__ == "elsewhere"
        del function.__module__
        assert function.__module__ is None
        function.__module__ = original


@subpy_only
def test_a_function_that_interpreters_share_is_read_only():
    for function in str.maketrans, object.__new__:
        with raises(AttributeError, "share"):
            function.__module__ = "elsewhere"


def test_a_built_in_static_method_is_a_staticmethod():
    entry = vars(str)["maketrans"]
    assert type(entry) is staticmethod and entry is vars(str)["maketrans"]
    assert entry.__func__ is str.maketrans is "".maketrans
    assert entry("a", "b") == {97: 98}
    assert [a.kind for a in inspect.classify_class_attrs(bytes) if a.name == "maketrans"] == ["static method"]


def test_pydoc_describes_a_class_without_addresses():
    class Shape:
        origin = object()

    text = pydoc.plain(pydoc.render_doc(Shape))
    assert "origin = <object object>\n" in text and "dictionary for instance variables" in text


def test_a_function_keeps_its_annotations_and_module_however_late_they_are_read():
    def make(kind):
        def annotated(x: kind) -> int: ...

        return annotated

    function = make(str)
    function.__qualname__, function.__code__ = "renamed", (lambda x: x).__code__
    assert function.__annotate__ is function.__annotate__ and function.__annotations__ == {"x": str, "return": int}
    assert function.__annotate__.__qualname__.endswith("annotated.__annotate__")
    for module in 5, None, "elsewhere", (1,):
        function.__module__ = module
        assert function.__module__ == module
    del function.__module__
    assert function.__module__ is None
