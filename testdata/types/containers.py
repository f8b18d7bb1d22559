"""list, tuple, dict and set."""

from checks import raises


def test_keywords_reach_the_init_of_a_subclass():
    for base, argument in (tuple, "ab"), (frozenset, "ab"), (float, "1.5"):

        class Labelled(base):
            def __init__(self, _, label):
                self.label = label

        labelled = Labelled(argument, label=1)
        assert (labelled, labelled.label) == (base(argument), 1)
        with raises(TypeError, "takes no keyword arguments"):
            type("Plain", (base,), {})(argument, label=1)


def test_keywords_reach_the_new_of_a_list_subclass():
    class Labelled(list):
        def __new__(cls, _, label):
            self = super().__new__(cls)
            self.label = label
            return self

    labelled = Labelled("ab", label=1)
    assert (labelled, labelled.label) == (["a", "b"], 1)
    with raises(TypeError, "takes no keyword arguments"):
        list(iterable=[])


def test_a_tuple_hashes_its_items_once():
    class Counted:
        hashes = 0

        def __hash__(self):
            self.hashes += 1
            return 1

    pair = Counted(), 2
    assert hash(pair) == hash(pair)
    assert pair[0].hashes == 1


def test_replacing_a_key_while_iterating_is_noticed():
    d = {}
    d[0] = 0
    with raises(RuntimeError, "dictionary keys changed during iteration"):
        for key in d:
            d[key] = d.pop(key)


def test_a_dict_keeps_its_order_through_deletions_at_both_ends():
    for size in 1, 3, 20:
        d, keys = {}, []
        for i in range(200):
            d[i] = i
            keys.append(i)
            if len(d) > size and i % 3 == 0:
                assert d.popitem()[0] == keys.pop()
            elif len(d) > size:
                del d[keys.pop(-(i % 2))]
            assert list(d) == keys == list(reversed(d))[::-1]


def test_numbers_whose_hash_is_not_their_value_are_keys_like_any_other():
    from fractions import Fraction

    keys = [-1, -2, 2**61 - 1, 0, 2**62, -(2**63), 0.5, 1e300, float("inf"), "text", (1, 2)]
    for padding in 0, 100:
        table = dict.fromkeys(range(1000, 1000 + padding)) | {key: i for i, key in enumerate(keys)}
        members = set(table)
        assert list(table)[padding:] == keys and [type(key) for key in list(table)[padding:]] == [type(key) for key in keys]
        for equal, key in (-1.0, -1), (Fraction(-1), -1), (-0.0, 0), (False, 0), (float(2**62), 2**62), (Fraction(1, 2), 0.5):
            assert table[equal] == keys.index(key) and equal in members
        assert 2**61 not in table and 0.25 not in members and members - {-1.0, 0.5} == set(table) - {-1, Fraction(1, 2)}
        del table[-1.0]
        assert -1 not in table and table[-2] == 1


def test_a_dict_drains_from_its_end():
    table = dict.fromkeys(range(50))
    for want in reversed(range(50)):
        assert next(reversed(table)) == want
        del table[want]
    assert list(reversed(table)) == []
