"""Inside a cycle, 'import a.b as c' and 'from a import b' work before a.b is bound on a."""
import pathlib
import sys
import tempfile

FILES = {
    "shop/__init__.py": "",
    "shop/orders.py": "KIND = 'orders'\nimport shop.billing\n",
    "shop/billing.py": """\
import shop.orders as aliased
from shop import orders as absolute
from . import orders as relative
import shop
print("same object:", aliased is absolute is relative, aliased.KIND)
print("bound on parent:", "orders" in vars(shop))
try:
    shop.orders
except AttributeError as exc:
    print("AttributeError:", exc)
""",
}
with tempfile.TemporaryDirectory() as tmp:
    pathlib.Path(tmp, "shop").mkdir()
    for name, text in FILES.items():
        pathlib.Path(tmp, name).write_text(text)
    sys.path.insert(0, tmp)
    import shop.orders
    print("bound afterwards:", shop.orders is shop.billing.aliased)
