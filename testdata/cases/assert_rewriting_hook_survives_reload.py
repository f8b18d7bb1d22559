"""A meta-path hook that rewrites asserts in the AST is consulted again, with a target, on reload."""
import ast
import importlib
import importlib.machinery
import pathlib
import sys
import tempfile


class Explain(ast.NodeTransformer):
    def visit_Assert(self, node):
        node.msg = ast.Constant("failed: " + ast.unparse(node.test))
        return node

class Hook:
    def find_spec(self, name, path, target=None):
        if not name.startswith("check_"):
            return None
        print("find_spec:", name, "target given:", target is not None)
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        spec.loader = self
        return spec
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        tree = Explain().visit(ast.parse(pathlib.Path(module.__file__).read_bytes()))
        exec(compile(ast.fix_missing_locations(tree), module.__file__, "exec", dont_inherit=True), vars(module))

def run(module):
    try:
        module.check(4)
    except AssertionError as exc:
        print(exc, "| line", exc.__traceback__.tb_next.tb_lineno)

with tempfile.TemporaryDirectory() as tmp:
    source = pathlib.Path(tmp, "check_sums.py")
    source.write_text("FIRST = True\ndef check(n):\n    assert n + 1 == 6\n")
    sys.path.insert(0, tmp)
    sys.meta_path.insert(0, Hook())
    import check_sums
    run(check_sums)
    source.write_text("def check(n):\n    assert n in (1, 2)\n")
    print("same object:", importlib.reload(check_sums) is check_sums, "old names kept:", check_sums.FIRST)
    run(check_sums)
