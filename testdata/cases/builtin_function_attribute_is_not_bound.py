"""Built-in functions stored on a class do not receive self; Python functions and method descriptors do."""
import math
import operator
import os


class Rules(list):
    combine = operator.mul
    compare = operator.lt
    size = len
    root = math.isqrt
    as_path = os.fspath
    shout = "abc".upper
    push = list.append
    count_args = lambda *args: len(args)

rules = Rules()
print("operator:", rules.combine(6, 7), rules.compare(1, 2))
print("others:", rules.size("four"), rules.root(50), rules.as_path("name"), rules.shout())
rules.push("x")
print("bound:", rules, rules.count_args(1, 2))
print("has __get__:", [hasattr(f, "__get__") for f in (operator.mul, len, list.append, Rules.count_args)])
print("same object through instance:", rules.combine is operator.mul)
