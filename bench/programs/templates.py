"""Templates: one compiled to Python source, as template engines do, and string.Template."""

import html
import re
import string
from collections.abc import Callable, Iterator
from typing import Any

PAGE = """<h1>{{ title }}</h1><table>{% for row in rows %}<tr>{% for cell in row %}
{% if isinstance(cell, float) %}<td class="number">{{ format(cell, ",.2f") }}</td>{% end %}
{% if not isinstance(cell, float) %}<td>{{ cell }}</td>{% end %}{% end %}</tr>{% end %}</table>"""


def compile_page(page: str) -> Callable[..., Iterator[str]]:
    lines, depth = ["def render(title, rows):"], 1
    for piece in re.split(r"({{.*?}}|{%.*?%})", page):
        inner = piece[2:-2].strip()
        if piece.startswith("{{"):
            lines.append(" " * depth + f"yield escape(str({inner}))")
        elif not piece.startswith("{%"):
            lines.append(" " * depth + f"yield {piece!r}")
        elif inner == "end":
            depth -= 1
        else:
            lines.append(" " * depth + inner + ":")
            depth += 1
    namespace: dict[str, Any] = {"escape": html.escape}
    exec("\n".join(lines), namespace)
    render: Callable[..., Iterator[str]] = namespace["render"]
    return render


rows = [[n, f"<item {n}>", n * 1234.5, "a & b", None] for n in range(200)]
print(sum(len("".join(compile_page(PAGE)(title="Stock", rows=rows))) for _ in range(300)))
letter = string.Template("Dear $name, your order ${number} of $$$total has left.")
print(sum(len(letter.substitute(name="Ann", number=n, total=n / 4)) for n in range(40_000)))
