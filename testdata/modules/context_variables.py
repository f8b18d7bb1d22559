from contextvars import Context, ContextVar, Token, copy_context

from checks import raises


def test_copies_are_independent():
    var = ContextVar("var", default=0)
    with var.set(1):
        copy = copy_context()
        items = copy.items()
        copy.run(var.set, 2)
        assert (var.get(), copy[var], dict(items)[var]) == (1, 2, 1)
    assert var.get() == 0 and var.get(5) == 5


def test_a_token_works_once_and_only_in_its_context():
    var = ContextVar("var")
    token = var.set(1)
    assert token.old_value is Token.MISSING
    with raises(ValueError, "different Context"):
        Context().run(var.reset, token)
    var.reset(token)
    with raises(RuntimeError, "already been used"):
        var.reset(token)
    with raises(LookupError):
        var.get()


def test_a_context_cannot_be_entered_twice():
    context = Context()
    with raises(RuntimeError, "already entered"):
        context.run(context.run, print)
