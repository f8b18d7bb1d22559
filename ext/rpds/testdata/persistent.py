"""The collections of rpds, as on CPython."""

import pickle
import random
from collections import abc

from checks import raises, subpy_only
from rpds import HashTrieMap, HashTrieSet, List, Queue, Stack


class Key:
    """Has the hash that it is given, so that keys collide at any depth."""

    def __init__(self, name, hash_value):
        self.name, self.hash_value = name, hash_value

    def __hash__(self):
        return self.hash_value

    def __eq__(self, other):
        return self.name == other.name


class Broken:
    def __repr__(self):
        raise ValueError

    def __eq__(self, other):
        raise ValueError

    def __hash__(self):
        return 1


def test_every_version_of_a_map_stays_like_a_dict():
    chance = random.Random(1)
    versions = [(HashTrieMap(), {})]
    for step in range(150):
        actual, expected = chance.choice(versions[-3:])
        name = chance.randrange(24)
        key, expected = Key(name, [name, name << 55, 7][name % 3]), dict(expected)
        if chance.random() < 0.6:
            actual, expected[key] = actual.insert(key, [step]), [step]
        else:
            actual = actual.discard(key)
            expected.pop(key, None)
        versions.append((actual, expected))
    for actual, expected in versions[::5]:
        assert len(actual) == len(expected) and dict(actual.items()) == expected
        assert actual == HashTrieMap(expected)


def test_maps_are_made_of_mappings_pairs_and_keywords():
    m = HashTrieMap({"a": 1}, b=2)
    assert m == HashTrieMap([("a", 0), ("b", 2)]).update({"a": 1}) == HashTrieMap().update(m)
    assert HashTrieMap(((Key(i, i), [i]) for i in range(2)), c=[]).get(Key(1, 1)) == [1]
    assert HashTrieMap.convert(m) is m and HashTrieMap.fromkeys("ab", 0) == HashTrieMap(a=0, b=0)
    assert m["a"] == 1 and m.get("c", 3) == 3 and "c" not in m and m.remove("a") == HashTrieMap(b=2)
    assert m != {"a": 1, "b": 2}
    with raises(KeyError, "c"):
        m.remove("c")
    with raises(TypeError, "not an instance of 'tuple'") as caught:
        HashTrieMap([[1, 2]])
    assert caught.exception.__notes__ == ["while processing 'value'"]


def test_views():
    m = HashTrieMap({1: 2, 3: 4})
    assert sorted(m) == sorted(m.keys()) == [1, 3] and sorted(m.values()) == [2, 4]
    assert m.keys() & [1, 5] == {1} and m.keys() | [5] == {1, 3, 5} and m.keys() > {1}
    assert m.items() & [(1, 2), (3, 5)] == {(1, 2)} and m.items() | [0] == {0, (1, 2), (3, 4)}
    assert (1, 2) in m.items() and (1, 3) not in m.items() and m.items() >= {(1, 2)}
    with raises(TypeError, "unhashable"):
        hash(m.keys())


def test_sets():
    a, b = HashTrieSet([1, 2]), HashTrieSet([2, 3])
    assert [a | b, a & b, a - b, a ^ b] == [{1, 2, 3}, {2}, {1}, {1, 3}]
    assert a.insert(3).remove(1).discard(9) == b == HashTrieSet().update([2], [3]) and a == {1, 2}
    assert a < {1, 2, 3} and not a <= [1, 2] and hash(a) == hash(frozenset(a))
    with raises(TypeError, "not an instance of 'HashTrieSet'"):
        a.union({1})


def test_lists_stacks_and_queues():
    items = List(1, 2).push_front(0)
    assert (items.first, items.rest, reversed(items), List().rest) == (0, List([1, 2]), List(2, 1, 0), List())
    stack = Stack([1, 2]).push(3)
    assert (stack.peek(), stack.pop(), list(stack), repr(stack)) == (3, Stack(1, 2), [3, 2, 1], "Stack([1, 2, 3])")
    queue = Queue().enqueue([1]).enqueue([2]).enqueue([3])
    assert (queue.peek(), queue.dequeue(), repr(queue)) == ([1], Queue([2], [3]), "Queue([[1], [2], [3]])")
    assert hash(Queue([1]).enqueue(2)) == hash(Queue(1, 2)) != hash(Queue(2, 1))
    for take in List().drop_first, Stack().peek, Stack().pop, Queue().peek, Queue().dequeue:
        with raises(IndexError, "empty"):
            take()


def test_abstract_classes():
    m = HashTrieMap()
    assert isinstance(m, abc.Mapping) and isinstance(HashTrieSet(), abc.Set) and isinstance(m.keys(), abc.KeysView)
    assert isinstance(m.values(), abc.ValuesView) and isinstance(m.items(), abc.ItemsView)


def test_pickling():
    for collection in HashTrieMap(a=[1]), HashTrieSet("ab"), List(1, [2]):
        assert pickle.loads(pickle.dumps(collection)) == collection
    for collection in Stack(), Queue():
        with raises(TypeError, "cannot pickle"):
            pickle.dumps(collection)


def test_items_that_fail():
    assert repr(List([Broken()])) == "List([<repr failed>])" and List([Broken()]) != List([Broken()])
    with raises(TypeError, "Unhashable type at 1 element in List: []"):
        hash(List(0, []))
    with raises(TypeError, "Unhashable type in HashTrieMap of key 'a': []"):
        hash(HashTrieMap(a=[]))


@subpy_only
def test_maps_and_keys_compare_as_dicts_do():
    assert HashTrieMap({1: "one"})[1.0] == "one" and HashTrieMap({1: None}) != HashTrieMap({2: None})
    assert (HashTrieMap() != HashTrieMap()) is False and HashTrieMap(a=1, b=2) != HashTrieMap(a=1, b=3)
    with raises(ValueError):
        HashTrieSet([Broken(), Broken()])
