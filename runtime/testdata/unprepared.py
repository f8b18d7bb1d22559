"""What a module's set-up or a class's __init__ would have prepared is not taken for granted."""

import _asyncio
import _imp
import gc
import types

for name in "_typing", "_csv", "_decimal", "gc":
    module = _imp.create_builtin(types.SimpleNamespace(name=name))
    assert not any(callable(value) for value in vars(module).values()), name
    _imp.exec_builtin(module)
    assert module.__doc__ and any(callable(value) for value in vars(module).values()), name

task = _asyncio.Task.__new__(_asyncio.Task)
task._log_destroy_pending = True
del task
gc.collect()
