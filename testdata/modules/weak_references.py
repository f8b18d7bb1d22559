import weakref


def test_an_instance_shows_its_first_weak_reference():
    class Target:
        pass

    target = Target()
    assert target.__weakref__ is None
    reference = weakref.ref(target)
    assert target.__weakref__ is reference
