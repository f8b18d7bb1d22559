"""Applies seeded random operations to the collections of rpds, and prints each outcome: rpds_operations.py SEED STEPS

It stays clear of the faults of the real core: equal keys of different classes, None as a value, and != between maps.
"""

import operator
import pickle
import random
import sys

from rpds import HashTrieMap, HashTrieSet, List, Queue, Stack

chance = random.Random(int(sys.argv[1]))
KeysView, ValuesView, ItemsView = (
    type(view()) for view in (HashTrieMap().keys, HashTrieMap().values, HashTrieMap().items)
)
UNORDERED = HashTrieSet, KeysView, ValuesView, ItemsView, set, frozenset
pools = {cls: [cls()] for cls in (HashTrieMap, HashTrieSet, List, Queue, Stack)}


def number():
    """Returns numbers whose hashes agree in their low bits, or in all."""
    small = chance.randrange(12)
    return chance.choice([small, small << 30, small * sys.hash_info.modulus, chance.randrange(2000)])


def key():
    return chance.choice([number(), number(), str(chance.randrange(30)) + "s", (number(), number())])


def item():
    return [number()] if chance.random() < 0.02 else key()


def some(make):
    return [make() for _ in range(chance.choice([0, 1, 2, 5, 40]))]


def pairs():
    return some(lambda: (key(), number()))


def other(x):
    """Returns something to compare or combine with x."""
    return chance.choice(
        [x, chance.choice(pools[type(x)]), type(x)(x), chance.choice(pools[chance.choice(list(pools))])]
    )


def view_and_set(m):
    view = chance.choice([m.keys, m.items])()
    kept = [each for each in sorted(view, key=repr) if chance.random() < 0.97]
    return view, chance.choice([set, HashTrieSet, list])(kept + chance.choice([[], pairs()]))


def present(x):
    return chance.choice([*sorted(x, key=repr), item()])


def comparison(x=None):
    names = ["eq", "lt", "le", "gt", "ge"] + ["ne"] * (not isinstance(x, HashTrieMap))
    return getattr(operator, chance.choice(names))


def algebra():
    return chance.choice([operator.or_, operator.and_, operator.sub, operator.xor])


COMMON = [
    len,
    bool,
    lambda x: comparison(x)(x, other(x)),
    lambda x: present(x) in x,
    lambda x: pickle.loads(pickle.dumps(x)),
    lambda x: hash(x) == hash(type(x)(x)),
]
KEYED = [lambda x: x.discard(present(x)), lambda x: x.remove(present(x))]
LINKED = [repr, list, lambda x: type(x)(some(item)), lambda x: type(x)(item(), item())]
OPERATIONS = {
    HashTrieMap: [
        *KEYED,
        lambda m: m.insert(present(m), number()),
        lambda m: m.update(pairs(), dict(pairs()), word=number()),
        lambda m: HashTrieMap.fromkeys(some(item), number()),
        lambda m: HashTrieMap.convert(chance.choice([pairs(), dict(pairs()), some(key)])),
        lambda m: (m.get(present(m)), m[present(m)]),
        lambda m: (m.keys(), m.values(), m.items()),
        lambda m: comparison()(*view_and_set(m)),
        lambda m: algebra()(*view_and_set(m)),
        lambda m: (key(), number()) in m.items(),
    ],
    HashTrieSet: [
        *KEYED,
        lambda s: hash(s) == hash(frozenset(s)),
        lambda s: s.insert(item()),
        lambda s: s.update(some(item), some(key)),
        lambda s: algebra()(s, other(s)),
        lambda s: comparison()(s, set(s.discard(present(s))) | set(some(key)[:1])),
        lambda s: getattr(s, chance.choice(["union", "intersection", "difference", "symmetric_difference"]))(other(s)),
    ],
    List: [*LINKED, reversed, lambda x: x.push_front(item()), lambda x: (x.rest, x.first), List.drop_first],
    Queue: [*LINKED, *[lambda x: x.enqueue(item())] * 3, Queue.dequeue, Queue.peek, Queue.is_empty],
    Stack: [*LINKED, lambda x: x.push(item()), Stack.pop, Stack.peek],
}


def shown(x):
    if isinstance(x, HashTrieMap):
        return "map " + shown(x.items())
    if isinstance(x, UNORDERED):
        return f"{type(x).__name__} {len(x)} {sorted(map(repr, x))}"
    return repr([shown(part) for part in x]) if isinstance(x, tuple) else repr(x)


for step in range(int(sys.argv[2])):
    cls = chance.choice(list(pools))
    operations = COMMON + OPERATIONS[cls]
    which = chance.randrange(len(operations))
    try:
        result = operations[which](chance.choice(pools[cls][-4:]))
    except Exception as failure:
        result = type(failure).__name__, str(failure), getattr(failure, "__notes__", None)
    if type(result) is cls and len(result) < 200:
        pools[cls].append(result)
    print(step, cls.__name__, which, shown(result))
