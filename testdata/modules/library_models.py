"""Native structures, each driven at random beside a plain model of it."""

import contextvars
import csv
import decimal
import functools
import io
import itertools
import pickle
import random
from collections import OrderedDict

from checks import raises


def test_contexts_keep_their_own_values_among_many_variables():
    choose = random.Random(1)
    variables = [contextvars.ContextVar(str(i)) for i in range(1100)]
    used = variables[::32] + variables[:8]
    contexts = [(contextvars.Context(), {}, [])]
    for step in range(600):
        context, model, tokens = choose.choice(contexts)
        if step % 60 == 59:
            contexts.append((context.copy(), dict(model), []))
        elif tokens and choose.random() < 0.4:
            token = tokens.pop()
            context.run(token.var.reset, token)
            model[token.var] = token.old_value
            if token.old_value is token.MISSING:
                del model[token.var]
        else:
            variable = choose.choice(used)
            tokens.append(context.run(variable.set, step))
            model[variable] = step
    for context, model, _ in contexts:
        assert dict(context.items()) == model and len(context) == len(model)
        assert [context.get(variable) for variable in used] == [model.get(variable) for variable in used]
        assert [context == other for other, _, _ in contexts] == [model == other for _, other, _ in contexts]


def test_string_io_agrees_with_a_str_through_jumps_and_overwrites():
    for seed, (newline, ending) in enumerate([("\n", "\n"), ("", "\r\n"), ("\r\n", "\r\n")] * 2):
        choose = random.Random(seed)
        letters = "abcdefgh" + ("é€𝄞\ud800" if seed else "")
        stream = io.StringIO(newline=newline)
        for step in range(250):
            model = stream.getvalue()
            at = choose.randrange(len(model) + 3) if step else 0
            stream.seek(at)
            action = choose.random() if step else 0
            if action < 0.3:
                text = "".join(choose.choices(letters, k=choose.choice([1, 30, 31, 70]) if step else 600))
                stream.write(text + ("\n" if newline else ending))
                text += ending
                assert stream.getvalue() == model[:at].ljust(at, "\0") + text + model[at + len(text) :]
            elif action < 0.6:
                size = choose.choice([-1, 0, 1, 40])
                assert stream.read(size) == (text := model[at:] if size < 0 else model[at : at + size])
            elif action < 0.98:
                size = choose.choice([-1, -1, 32, 100])
                text = model[at:] if size < 0 else model[at : at + size]
                ends = [text.find(end) + len(end) for end in ([ending] if newline else "\r\n") if end in text]
                end = min(ends, default=len(text))
                text = text[: end + (not newline and text[end - 1 : end + 1] == ending)]
                assert stream.readline(size) == text
            else:
                stream.truncate(length := max(at, len(model) - 50))
                assert stream.getvalue() == model[:length]
                text = ""
            assert stream.tell() == at + len(text)
        stream.truncate(0)
        stream.seek(1)
        stream.write("é")
        assert stream.getvalue() == "\0é"


def test_the_value_of_a_bytes_io_follows_each_change():
    stream = io.BytesIO(bytes(200))
    values = [stream.getvalue()]
    stream.writelines([b"a", bytearray(b"b")])
    values.append(stream.getvalue())
    stream.truncate(3)
    values.append(stream.getvalue())
    with stream.getbuffer() as view:
        values.append(stream.getvalue())
        view[0] = 1
        values.append(stream.getvalue())
    assert values == [bytes(200), b"ab" + bytes(198), b"ab\0", b"ab\0", b"\1b\0"]


def test_short_streams_do_not_share_what_they_have_read_ahead():
    streams = [io.BufferedReader(io.BytesIO(b"%d\n" % i * size)) for i, size in enumerate([3, 70_000, 3, 3])]
    for _ in range(3):
        assert [stream.readline() for stream in streams] == [b"0\n", b"1\n", b"2\n", b"3\n"]
    assert [len(stream.read()) for stream in streams] == [0, 139_994, 0, 0]


def test_lru_cache_forgets_the_least_recently_used():
    for capacity in 1, 7, 40:
        choose, calls, model = random.Random(capacity), [], OrderedDict()
        cached = functools.lru_cache(capacity)(lambda *args, log=calls.append: log(args) or args)
        for _ in range(300):
            args = (choose.randrange(capacity + 3), "x" * choose.randrange(3))[: choose.randrange(3)]
            calls.clear()
            assert cached(*args) == args
            assert calls == ([] if args in model else [args])
            model[args] = model.pop(args, None)
            if len(model) > capacity:
                model.popitem(last=False)
        assert cached.cache_info().currsize == len(model)


def test_lru_cache_survives_being_cleared_by_a_comparison():
    class Key:
        def __hash__(self):
            return 1

        def __eq__(self, other):
            cached.cache_clear()
            return False

    cached = functools.lru_cache(lambda *args: len(args))
    assert [cached(Key(), Key()) for _ in range(3)] == [2, 2, 2]
    assert cached.cache_info().currsize == 1


def test_unpacking_in_a_loop_gives_what_the_tuples_hold():
    for make in [
        lambda: itertools.product("abc", repeat=2),
        lambda: itertools.combinations("abcd", 2),
        lambda: itertools.combinations_with_replacement("abc", 2),
        lambda: itertools.permutations("abc", 2),
        lambda: itertools.pairwise([i] for i in range(4)),
        lambda: itertools.zip_longest(([i] for i in range(4)), ([i] for i in range(2))),
    ]:
        assert [(a, b) for a, b in make()] == list(make())
        with raises(ValueError, "not enough values"):
            [a for a, _, _ in make()]


def test_sum_min_and_max_of_a_container_are_those_of_its_iterator():
    nan, inf = float("nan"), float("inf")
    for items in [
        [3, 1, 2], [2**62, 2**62, -1], [1, 0.1, 1e100, 3, -1e100], [0.0, -0.0], [-0.0, 0.0], [1, True, 1.0],
        [inf, -inf, 1.0], [1.0, nan, 0.5], [2**53 + 1, 0.5, 0.5], [0.1] * 10,
    ]:  # fmt: skip
        for function, kind in itertools.product([sum, min, max], [list, tuple, set]):
            container = kind(items)
            assert repr(function(container)) == repr(function(iter(container)))


def test_decimals_near_two_words_agree_with_integers():
    edges = [base + step for base in (2**64, 2**127, 2**128, 10**19, 10**38, 10**39, 10**120) for step in (-1, 0, 1)]
    with decimal.localcontext(prec=300):
        for a, b in itertools.product(edges, [1, 3, 2**63, 2**64 - 1, 2**64, 2**127]):
            x, y = decimal.Decimal(a), decimal.Decimal(b)
            assert [x + y, x - y, x * y, *divmod(x, y)] == [a + b, a - b, a * b, *divmod(a, b)]
            assert x.adjusted() == len(str(a)) - 1


def test_csv_reads_back_what_it_writes_with_any_characters():
    choose = random.Random(1)
    for delimiter, quote in [',"', "é€", "\t'"]:
        rows = [["".join(choose.choices('ab,"é€è\t\n', k=choose.randrange(9))) for _ in range(3)] for _ in range(30)]
        stream = io.StringIO(newline="")
        csv.writer(stream, delimiter=delimiter, quotechar=quote).writerows(rows)
        stream.seek(0)
        assert list(csv.reader(stream, delimiter=delimiter, quotechar=quote)) == rows
    assert len(next(csv.reader(["é" * csv.field_size_limit()]))[0]) == csv.field_size_limit()
    with raises(csv.Error, "field limit"):
        next(csv.reader(["é" * csv.field_size_limit() + "a"]))


class Nested:
    def __reduce__(self):
        return pickle.loads, (pickle.dumps(["inner", ["inner"]]),)


def test_a_pickle_made_or_read_inside_another_leaves_it_alone():
    shared = ["outer"]
    for _ in range(3):
        copy = pickle.loads(pickle.dumps([shared, Nested(), shared]))
        assert copy == [shared, ["inner", ["inner"]], shared] and copy[0] is copy[2]
    with raises(pickle.UnpicklingError, "Memo value not found"):
        pickle.loads(b"h\0.")


def test_a_buffered_file_is_left_just_after_each_pickle():
    values = [(list(range(size)), protocol) for size in (0, 14, 15, 16, 100) for protocol in (0, 2, 5)]
    stream = io.BufferedReader(io.BytesIO(b"|".join(pickle.dumps(*value) for value in values) + b"|"))
    for value, _ in values:
        assert (pickle.load(stream), stream.read(1)) == (value, b"|")
