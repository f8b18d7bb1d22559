import hooks

hooks.HOOKS.append(lambda: SCALE)

import tables

SCALE = tables.KILO
