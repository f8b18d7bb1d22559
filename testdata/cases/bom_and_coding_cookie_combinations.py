"""A UTF-8 BOM is accepted alone or with a UTF-8 cookie, and cookies count only on lines one and two."""
import importlib
import pathlib
import sys
import tempfile

BOM = b"\xef\xbb\xbf"
SOURCES = {
    "bom_only": BOM,
    "bom_then_code": BOM + b"TEXT = 'n\xc3\xa9'\n",
    "bom_utf8_cookie": BOM + b"# coding: UTF-8\nTEXT = 'n\xc3\xa9'\n",
    "bom_latin1_cookie": BOM + b"# coding: latin-1\nTEXT = 'x'\n",
    "cookie_on_line_two": b"#!/bin/false\n# vim: set fileencoding=cp1252 :\nTEXT = '\x80 n\xe9'\n",
    "cookie_on_line_three": b"#\n#\n# coding: latin-1\nTEXT = 'n\xe9'\n",
    "cookie_after_code": b"A = 1\n# coding: latin-1\nTEXT = 'n\xc3\xa9'\n",
    "unknown_cookie": b"# coding: no-such-thing\nTEXT = 'x'\n",
}
with tempfile.TemporaryDirectory() as tmp:
    for name, data in SOURCES.items():
        pathlib.Path(tmp, name + ".py").write_bytes(data)
    sys.path.insert(0, tmp)
    for name in SOURCES:
        try:
            print(f"{name}: {getattr(importlib.import_module(name), 'TEXT', None)!a}")
        except SyntaxError:
            print(f"{name}: SyntaxError, registered={name in sys.modules}")
