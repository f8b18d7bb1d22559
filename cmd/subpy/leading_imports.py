"""Runs the imports that a program begins with. Later ones may depend on what comes before them."""

import sys
from _ast import Constant, Expr, Import, ImportFrom, Module, PyCF_ONLY_AST

try:
    with open(sys.argv[0], "rb") as source:
        tree: Module = compile(source.read(), sys.argv[0], "exec", PyCF_ONLY_AST)  # type: ignore[assignment]
    for statement in tree.body:
        match statement:
            case Import() | ImportFrom():
                tree.body = [statement]
                exec(compile(tree, sys.argv[0], "exec"), {"__name__": "__main__"})
            case Expr(value=Constant()):
                pass
            case _:
                break
except (OSError, SyntaxError, ImportError):
    pass  # the program is no file, or will report this itself
