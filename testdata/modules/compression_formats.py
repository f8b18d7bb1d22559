import bz2
import lzma
import random
import zlib
from compression import zstd

TEXT = b"".join(b"%x " % n for n in random.Random(1).choices(range(3000), k=20000))
FORMATS = [
    (bz2.compress, bz2.BZ2Decompressor, OSError),
    (lzma.compress, lzma.LZMADecompressor, lzma.LZMAError),
    (lambda data: lzma.compress(data, lzma.FORMAT_ALONE), lzma.LZMADecompressor, lzma.LZMAError),
    (zstd.compress, zstd.ZstdDecompressor, zstd.ZstdError),
]


def raises(kind, function, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except kind:
        return True
    return False


def test_a_stream_arrives_in_pieces_and_what_follows_is_kept():
    for compress, decompressor, _ in FORMATS:
        for plain in (b"", b"a", TEXT):
            packed = compress(plain)
            d = decompressor()
            output = b"".join(d.decompress(packed[:-1][i : i + 97]) for i in range(0, len(packed), 97))
            assert not d.eof
            assert output + d.decompress(packed[-1:] + b"rest") == plain
            assert d.eof and d.unused_data == b"rest"
            assert raises(EOFError, d.decompress, b"")


def test_max_length_bounds_the_output():
    for compress, decompressor, _ in FORMATS:
        d = decompressor()
        assert d.decompress(compress(TEXT), 10) == TEXT[:10]
        assert not d.needs_input
        assert d.decompress(b"") == TEXT[10:]


def test_other_data_is_refused():
    for _, decompressor, error in FORMATS:
        assert raises(error, decompressor().decompress, b"this is not compressed at all")


def test_xz_has_every_check_and_the_delta_filter():
    filters = [{"id": lzma.FILTER_DELTA, "dist": 256}, {"id": lzma.FILTER_LZMA2, "preset": 0}]
    for check in (lzma.CHECK_NONE, lzma.CHECK_CRC32, lzma.CHECK_CRC64, lzma.CHECK_SHA256):
        d = lzma.LZMADecompressor()
        assert d.decompress(lzma.compress(TEXT, check=check, filters=filters)) == TEXT
        assert d.check == check


def test_a_large_dictionary_or_window_can_be_refused():
    assert raises(lzma.LZMAError, lzma.decompress, lzma.compress(TEXT), memlimit=1024)
    assert raises(zstd.ZstdError, zstd.decompress, b"\x28\xb5\x2f\xfd\x00\xa0\x09\x00\x00a")


def test_zstd_frames_share_a_dictionary_and_record_their_size():
    shared = zstd.ZstdDict(TEXT[:5000], is_raw=True)
    c = zstd.ZstdCompressor(zstd_dict=shared)
    first = c.compress(TEXT[:3000], c.FLUSH_FRAME)
    both = first + c.compress(b"ab", c.FLUSH_BLOCK) + c.compress(b"c") + c.flush()
    assert zstd.get_frame_size(both) == len(first) < 100
    assert zstd.get_frame_info(both).decompressed_size == 3000
    assert zstd.decompress(both, shared) == TEXT[:3000] + b"abc"


def test_branch_filters_convert_as_liblzma_does():
    code = bytes(random.Random(2).choices(b"\x00\xff\xe8\xe9\x48\x01\xeb\xf0\xf8\x40\x7f\xc0\x16\x50\x14\x28", k=70001))
    coder = {"id": lzma.FILTER_LZMA2, "preset": 0}
    sums = []
    for branch in range(lzma.FILTER_X86, lzma.FILTER_SPARC + 1):
        filters = [{"id": branch, "start_offset": 4096}, coder]
        packed = lzma.compress(code, lzma.FORMAT_RAW, filters=filters)
        assert lzma.decompress(packed, lzma.FORMAT_RAW, filters=filters) == code
        sums.append(zlib.crc32(lzma.decompress(packed, lzma.FORMAT_RAW, filters=[coder])))
    assert sums == [1122939571, 3675110194, 1649456608, 2250643311, 1953184857, 3828188555]
