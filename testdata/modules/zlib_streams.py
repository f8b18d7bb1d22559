import random
import zlib

WORDS = [b"%x " % n for n in random.Random(1).choices(range(3000), k=60000)]
TEXT = b"".join(WORDS)


def complaint(function, *args):
    try:
        function(*args)
    except zlib.error as error:
        return str(error)
    raise AssertionError("no error")


def test_every_container_round_trips_in_pieces():
    for wbits in (15, 9, -15, 31):
        packed = zlib.compress(TEXT, wbits=wbits) + b"rest"
        for size in (7, 5000, len(packed)):
            d = zlib.decompressobj(wbits)
            assert b"".join(d.decompress(packed[i : i + size]) for i in range(0, len(packed), size)) == TEXT
            assert d.eof and d.unused_data == b"rest"


def test_tail_is_not_empty_while_output_is_cut_off():
    for wbits in (15, -15):
        data, d, out = zlib.compress(TEXT[:3000], wbits=wbits), zlib.decompressobj(wbits), b""
        while data:
            out += d.decompress(data, 100)
            data = d.unconsumed_tail
        assert out == TEXT[:3000] and d.eof


def test_decompressor_can_be_copied_anywhere():
    packed = zlib.compress(TEXT)
    for cut in (0, 1, 2, 40, len(packed) // 2, len(packed) - 5, len(packed) - 2):
        for limit in (0, 10, 100000):
            d = zlib.decompressobj()
            start = d.decompress(packed[:cut], limit)
            for each in (d.copy().copy(), d):
                assert start + each.decompress(each.unconsumed_tail + packed[cut:]) == TEXT
                assert each.eof


def test_compressor_copy_keeps_the_window():
    c = zlib.compressobj()
    start = c.compress(TEXT)
    for each, end in ((c.copy(), TEXT[-999:]), (c, b"other")):
        assert zlib.decompress(start + each.compress(end) + each.flush()) == TEXT + end


def test_truncated_stream_gives_what_it_holds():
    d = zlib.decompressobj()
    out = d.decompress(zlib.compress(TEXT[:9000])[:2000]) + d.flush()
    assert len(out) > 2000 and TEXT.startswith(out) and not d.eof


def test_damage_is_named():
    packed = zlib.compress(b"abc", wbits=31)
    assert complaint(zlib.decompress, packed).endswith("incorrect header check")
    assert complaint(zlib.decompress, packed[:-1], 31).endswith("incomplete or truncated stream")
    assert complaint(zlib.decompress, packed[:-1] + b"x", 31).endswith("incorrect length check")
    assert complaint(zlib.decompress, packed[:-8] + bytes(8), 47).endswith("incorrect data check")
