"""A coding cookie may name a user codec that rewrites the source, on import and for the main script."""
import os
import pathlib
import subprocess
import sys
import tempfile

CODEC = """\
import codecs
def decode(data, errors="strict"):
    return bytes(data).decode("utf-8", errors).replace("unless ", "if not "), len(data)
class Incremental(codecs.BufferedIncrementalDecoder):
    def _buffer_decode(self, data, errors, final):
        return decode(data, errors) if final else ("", 0)
INFO = codecs.CodecInfo(codecs.utf_8_encode, decode, incrementaldecoder=Incremental, name="dialect")
codecs.register(lambda name: INFO if name == "dialect" else None)
"""
PROGRAM = "# coding: dialect\n" + "# filler to outgrow one read buffer\n" * 400 + """\
import sys
unless False:
    print(__name__, "ran at line", sys._getframe().f_lineno)
"""
with tempfile.TemporaryDirectory() as tmp:
    hooks = pathlib.Path(tmp, "hooks")
    hooks.mkdir()
    (hooks / "sitecustomize.py").write_text(CODEC)
    pathlib.Path(tmp, "program.py").write_text(PROGRAM)
    for label, args, extra in [("import", ["-c", "import program"], {"PYTHONPATH": str(hooks)}),
                               ("script", ["program.py"], {"PYTHONPATH": str(hooks)}),
                               ("codec absent", ["program.py"], {})]:
        done = subprocess.run([sys.executable, *args], cwd=tmp, env={**os.environ, **extra},
                              capture_output=True, text=True, timeout=20)
        print(f"{label}: exit {done.returncode} {done.stdout.strip()!r} SyntaxError={'SyntaxError' in done.stderr}")
