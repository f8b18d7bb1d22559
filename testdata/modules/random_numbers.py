from _random import Random

from checks import raises


def test_a_seed_gives_cpythons_sequence():
    assert [Random(seed).getrandbits(32) for seed in (0, -42, 2**100)] == [3626764237, 2746317213, 3258412053]
    assert Random(1.5).random() == 0.551763726942059
    assert Random(1).getrandbits(50_000) >> 49_900 == 446999234722965893430696652400


def test_unseeded_generators_differ():
    assert Random().getrandbits(128) != Random().getrandbits(128)


def test_a_state_resumes_the_sequence():
    first, second = Random(1), Random(2)
    first.random()
    second.setstate(first.getstate())
    with raises(ValueError, "invalid state"):
        second.setstate((0,) * 624 + (625,))
    assert first.random() == second.random()
