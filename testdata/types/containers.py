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
