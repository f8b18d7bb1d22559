import left


def other():
    return left
