import symtable

from checks import raises


def test_scopes_tell_where_names_live():
    top = symtable.symtable("import os\ndef f(a):\n    return lambda: a + b\n", "x.py", "exec")
    assert top.lookup("os").is_imported()
    function = top.lookup("f").get_namespace()
    assert (function.get_lineno(), function.get_parameters()) == (2, ("a",))
    (inner,) = function.get_children()
    assert (inner.is_nested(), inner.get_frees(), inner.get_globals()) == (True, ("a",), ("b",))


def test_a_scoping_mistake_is_a_syntax_error():
    with raises(SyntaxError):
        symtable.symtable("def f(a):\n    global a\n", "x.py", "exec")
