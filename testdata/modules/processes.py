"""How multiprocessing starts processes."""

import multiprocessing

from checks import raises, subpy_only


@subpy_only
def test_spawn_is_the_only_start_method():
    assert multiprocessing.get_all_start_methods() == ["spawn"]
    with raises(ValueError):
        multiprocessing.get_context("fork")
