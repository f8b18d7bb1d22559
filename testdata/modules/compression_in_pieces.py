import bz2
import lzma
import random
import zlib
from compression import zstd

from checks import raises

NOISE = random.Random(1).randbytes(300)
TEXT = b"".join(b"%x " % n for n in random.Random(1).choices(range(3000), k=4000))


def test_flushed_data_comes_out_before_the_rest_of_the_stream():
    for mode in zlib.Z_PARTIAL_FLUSH, zlib.Z_SYNC_FLUSH, zlib.Z_FULL_FLUSH:
        c, d = zlib.compressobj(), zlib.decompressobj()
        for message in b"a", NOISE, TEXT:
            assert d.decompress(c.compress(message) + c.flush(mode)) == message
    c, d = zstd.ZstdCompressor(), zstd.ZstdDecompressor()
    for message in b"a", NOISE, TEXT:
        assert d.decompress(c.compress(message, c.FLUSH_BLOCK)) == message


def test_all_data_comes_out_before_the_trailer():
    checked = {zstd.CompressionParameter.checksum_flag: 1}
    for d, packed, trailer in (
        (zlib.decompressobj(), zlib.compress(TEXT), 4),
        (bz2.BZ2Decompressor(), bz2.compress(TEXT), 10),
        (lzma.LZMADecompressor(), lzma.compress(TEXT), 32),
        (lzma.LZMADecompressor(), lzma.compress(TEXT, lzma.FORMAT_ALONE), 3),
        (zstd.ZstdDecompressor(), zstd.compress(TEXT, options=checked), 4),
    ):
        assert d.decompress(packed[:-trailer]) == TEXT and not d.eof
        assert d.decompress(packed[-trailer:] + b"rest") == b"" and d.eof and d.unused_data == b"rest"


def test_stored_data_comes_out_byte_by_byte():
    assert zlib.decompressobj(-15).decompress(b"\x01\x2c\x01\xd3\xfe" + NOISE[:200]) == NOISE[:200]
    assert zstd.ZstdDecompressor().decompress(zstd.compress(NOISE)[:-100]) == NOISE[:200]
    d = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA2}])
    assert d.decompress(b"\x01\x01\x2b" + NOISE[:200]) == NOISE[:200]


def test_lzma_dictionary_wraps_around_whatever_the_pieces():
    for container, kind in (lzma.FORMAT_ALONE, lzma.FILTER_LZMA1), (lzma.FORMAT_XZ, lzma.FILTER_LZMA2):
        data = TEXT + b"ab" * 5000 + NOISE * 30
        packed = lzma.compress(data, container, filters=[{"id": kind, "dict_size": 4096, "lc": 1, "lp": 3, "pb": 4}])
        for size in 3, 1000:
            d = lzma.LZMADecompressor()
            assert b"".join(d.decompress(packed[i : i + size]) for i in range(0, len(packed), size)) == data and d.eof


def test_damaged_streams_raise_only_their_own_error():
    rng = random.Random(2)
    for module, error in (zlib, zlib.error), (lzma, lzma.LZMAError):
        packed = module.compress(TEXT[:600])
        for _ in range(150):
            damaged = bytearray(packed)
            damaged[rng.randrange(len(packed))] ^= 1 << rng.randrange(8)
            try:
                assert module.decompress(damaged) == TEXT[:600]
            except error:
                pass


def test_zlib_says_what_is_damaged():
    for stream, reason in (
        ("07", "invalid block type"),
        ("0101000000", "invalid stored block lengths"),
        ("fdffff", "too many length or distance symbols"),
        ("030200", "invalid distance too far back"),
        ("1b03", "invalid literal/length code"),
    ):
        with raises(zlib.error, reason):
            zlib.decompress(bytes.fromhex(stream), -15)


def test_zlib_repeats_a_flush_only_if_it_is_stronger():
    c = zlib.compressobj()
    modes = zlib.Z_SYNC_FLUSH, zlib.Z_SYNC_FLUSH, zlib.Z_FULL_FLUSH, zlib.Z_SYNC_FLUSH
    assert [c.flush(mode).endswith(b"\0\0\xff\xff") for mode in modes] == [True, False, True, False]


def test_zstd_prefix_is_for_one_frame():
    prefix = zstd.ZstdDict(NOISE, is_raw=True).as_prefix
    c = zstd.ZstdCompressor(zstd_dict=prefix)
    assert zstd.decompress(c.compress(NOISE, c.FLUSH_FRAME), zstd_dict=prefix) == NOISE
    assert zstd.decompress(c.compress(NOISE, c.FLUSH_FRAME)) == NOISE


def test_zstd_records_a_size_only_if_it_is_known_and_wanted():
    for data in b"", b"abc", NOISE, TEXT * 10:
        c = zstd.ZstdCompressor()
        unknown = c.compress(data) + c.flush()
        c.set_pledged_input_size(len(data))
        pledged = c.compress(data, c.FLUSH_BLOCK) + c.flush()
        unwanted = zstd.compress(data, options={zstd.CompressionParameter.content_size_flag: 0})
        for frame, size in (unknown, None), (pledged, len(data)), (unwanted, None):
            assert zstd.get_frame_info(frame).decompressed_size == size
            assert zstd.decompress(frame) == data and zstd.get_frame_size(frame + b"rest") == len(frame)
