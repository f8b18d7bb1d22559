"""Rewrite the expected results in this folder's .txt files from the Python that runs it.

Usage: "$CPYTHON" reference.py

A case is a line with a mode and a JSON string of source, then a line with a tab and the result.
To add one, write its first line and run this script.
"""

import __future__

import _tokenize
import ast
import io
import json
import warnings
from pathlib import Path

FLAGS = {
    "types": ast.PyCF_TYPE_COMMENTS,
    "codeop": 0x200 | 0x4000,
    "barry": __future__.barry_as_FLUFL.compiler_flag,
}
GO_NAMES = {"Expr": "exprstmt", "match_case": "matchcase"}
ENUMS = (ast.expr_context, ast.boolop, ast.operator, ast.unaryop, ast.cmpop)


def dump(node: object) -> str:
    if isinstance(node, list):
        return f"[{' '.join(map(dump, node))}]"
    if isinstance(node, ENUMS):
        return type(node).__name__
    if isinstance(node, ast.AST):
        return dump_node(node)
    if isinstance(node, int) and node >= 2**63:
        return hex(node)
    if isinstance(node, float | complex):
        return repr(node).replace("inf", "1e309")
    return "..." if node is ... else repr(node)


def dump_node(node: ast.AST) -> str:
    name = type(node).__name__
    text = GO_NAMES.get(name, name.lower())
    if node._attributes:
        text += "@{}:{}-{}:{}".format(*(getattr(node, a) for a in node._attributes))
    for field, value in ast.iter_fields(node):
        is_constant = field == "value" and name in ("Constant", "MatchSingleton")
        if is_constant or value not in (None, []):
            text += f" {field}={dump(value)}"
    return f"({text})"


def dump_error(e: Exception) -> str:
    if not isinstance(e, SyntaxError):
        return f"{type(e).__name__} 0:0-0:0 {e} ''"
    span = f"{e.lineno or 0}:{e.offset or 0}-{e.end_lineno or 0}:{e.end_offset or 0}"
    return f"{type(e).__name__} {span} {e.msg} {e.text or ''!r}"


def dump_tokens(source: str, extra: bool) -> str:
    out, last = [], ""
    readline = io.StringIO(source, newline="\n").readline
    try:
        for kind, text, start, end, line in _tokenize.TokenizerIter(readline, extra_tokens=extra):
            if line != last:
                last = line
                out.append(f"[{line!r}] ")
            out.append("{}{!r}@{}:{}-{}:{} ".format(kind, text, *start, *end))
    except SyntaxError as e:
        return "".join(out) + dump_error(e)
    return "".join(out) + "end"


def unparse(source: str) -> str:
    scope: dict[str, dict[str, str]] = {}
    exec(f"from __future__ import annotations; x: ({source})", scope)
    return repr(scope["__annotations__"]["x"])


def parse(source: str, words: list[str]) -> str:
    flags = ast.PyCF_ONLY_AST | sum(FLAGS.get(word, 0) for word in words)
    version = next((int(word[2:]) for word in words if word.startswith("3.")), -1)
    try:
        return dump(compile(source, "<test>", words[0], flags, _feature_version=version))
    except (SyntaxError, ValueError) as e:
        return dump_error(e)


def outcome(source: str, mode: str) -> str:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error" if "werror" in mode else "always")
        if mode in ("tokens", "trivia"):
            return dump_tokens(source, mode == "trivia")
        result = unparse(source) if mode == "unparse" else parse(source, mode.split())
    return "".join(f"warning {w.lineno} {w.message}; " for w in caught) + result


def rewrite(path: Path) -> None:
    lines = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith("\t"):
            lines.append(line)
        if line[:1].isalpha():
            mode, _, source = line.partition(' "')
            lines.append("\t" + outcome(json.loads('"' + source), mode))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for file in Path(__file__).parent.glob("*.txt"):
        rewrite(file)
