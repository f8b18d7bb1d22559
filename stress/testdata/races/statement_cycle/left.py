import right


def other():
    return right
