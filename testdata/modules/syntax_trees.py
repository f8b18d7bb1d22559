"""The ast module."""

import ast

from checks import raises


def compile_expression(node):
    return compile(ast.fix_missing_locations(ast.Expression(node)), "<tree>", "eval")


def test_generators_are_validated_before_the_element():
    stored, loaded = ast.Name("x", ast.Store()), ast.Name("x", ast.Load())
    with raises(ValueError, "comprehension with no generators"):
        compile_expression(ast.ListComp(stored, []))
    with raises(ValueError, "must have Store context"):
        compile_expression(ast.ListComp(stored, [ast.comprehension(loaded, loaded, [], 0)]))
    with raises(ValueError, "must have Load context"):
        compile_expression(ast.ListComp(stored, [ast.comprehension(stored, loaded, [], 0)]))


def test_a_wrong_type_outranks_an_invalid_node():
    with raises(TypeError, "AST identifier must be of type str"):
        compile_expression(ast.BinOp(ast.Name("x", ast.Store()), ast.Add(), ast.Name(1)))
