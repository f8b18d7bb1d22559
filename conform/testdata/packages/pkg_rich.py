"""Render tables, trees, Markdown, source code and a traceback with rich."""
import dataclasses
import io

from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.progress import Progress
from rich.syntax import Syntax
from rich.table import Table
from rich.tree import Tree

@dataclasses.dataclass
class Bird:
    name: str
    eats: list[str]

console = Console(file=io.StringIO(), width=60, record=True, force_terminal=True, color_system="256", _environ={})
table = Table("Title", "Takings", title="Films")
table.add_row("[bold]七人の侍[/] :crossed_swords:", "$1,000")
table.add_row("A title that is long enough to be wrapped on to a second line", "$2")
tree = Tree("root")
tree.add("branch").add("leaf")
console.print(table, Panel(tree, title="Tree"), {"birds": [Bird("swift", ["flies"] * 9)]})
console.print(Markdown("# Title\n\n1. *one*\n2. `two`\n\n> quoted"), Syntax("def f(x):\n    return x + 1", "python"))
console.print_json('{"a": [1, null]}')
print(ascii(console.file.getvalue()[-400:]))
print(console.export_text())

def divide(numerator, denominator):
    return numerator / denominator

try:
    divide(1, 0)
except ZeroDivisionError:
    console.print_exception(show_locals=True, extra_lines=0)
text = console.export_text()
print("numerator = 1" in text, text.splitlines()[-1])
with Progress(console=console) as progress:
    print(sum(progress.track(range(100))), progress.finished, file=console.file)
print("4950 True" in console.file.getvalue())
