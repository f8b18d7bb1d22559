import hooks

VALUES = [hook() for hook in hooks.HOOKS.copy()]
