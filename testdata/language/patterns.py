from checks import raises


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case Point(0, y=y):
            return f"on the axis at {y}"
        case [first, *_, last] if first == last:
            return "closed"
        case {"kind": str(kind), **rest}:
            return kind, rest
        case None | 0:
            return "nothing"
    return "other"


def test_each_kind_of_pattern_binds_its_names():
    subjects = [Point(0, 3), Point(1, 3), (1, 2, 1), "aa", {"kind": "k", "n": 1}, {"kind": 1}, 0]
    want = ["on the axis at 3", "other", "closed", "other", ("k", {"n": 1}), "other", "nothing"]
    assert [describe(subject) for subject in subjects] == want


def test_bad_class_patterns_are_reported():
    with raises(TypeError, "Point() accepts 2 positional sub-patterns (3 given)"):
        match Point(1, 2):
            case Point(_, _, _):
                pass
    with raises(TypeError, "got multiple sub-patterns for attribute 'x'"):
        match Point(1, 2):
            case Point(_, x=_):
                pass
