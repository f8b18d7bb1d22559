"""What a module's set-up or a class's __init__ would have prepared is not taken for granted."""

import _asyncio
import _imp
import gc
import types


def unexecuted(name):
    return _imp.create_builtin(types.SimpleNamespace(name=name))


assert repr(unexecuted("_typing")._subscript_generic(())) == "typing.Generic[()]"
assert unexecuted("_csv").list_dialects() == []
assert unexecuted("_decimal").Decimal("1.5").as_tuple() == (0, (1, 5), -1)

task = _asyncio.Task.__new__(_asyncio.Task)
task._log_destroy_pending = True
del task
gc.collect()
