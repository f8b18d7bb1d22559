import codecs
import io

SAMPLES = [
    ("gb2312", "中文", b"\xd6\xd0\xce\xc4"),
    ("gb18030", "\x80\U0010ffff", b"\x81\x30\x81\x30\xe3\x32\x9a\x35"),
    ("hz", "~中a", b"~~~{VP~}a"),
    ("big5hkscs", "\xca\u0304\xca", b"\x88\x62\x88\x66"),
    ("cp950", "中", b"\xa4\xa4"),
    ("shift_jis", "あｱ", b"\x82\xa0\xb1"),
    ("euc_jis_2004", "\xe6\u0300\xe6", b"\xab\xc4\xa9\xdc"),
    ("euc_kr", "가똠", b"\xb0\xa1\xa4\xd4\xa4\xa8\xa4\xc7\xa4\xb1"),
    ("iso2022_jp", "aあ", b'a\x1b$B$"\x1b(B'),
    ("iso2022_kr", "가a가", b"\x1b$)C\x0e0!\x0fa\x0e0!\x0f"),
]


def test_whole_texts_convert_both_ways():
    for name, text, data in SAMPLES:
        assert text.encode(name) == data, name
        assert data.decode(name) == text, name


def test_input_can_be_split_anywhere():
    for name, text, data in SAMPLES:
        assert b"".join(codecs.iterencode(text, name)) == data, name
        reader = codecs.getreader(name)(io.BytesIO(data))
        assert "".join(iter(lambda reader=reader: reader.read(1), "")) == text, name


def test_state_moves_to_another_decoder():
    for name, text, data in SAMPLES:
        for cut in range(len(data)):
            first, second = (codecs.getincrementaldecoder(name)() for _ in range(2))
            start = first.decode(data[:cut])
            second.setstate(first.getstate())
            assert start + second.decode(data[cut:], True) == text, name


def test_replacement_is_encoded_in_the_current_shift_state():
    assert "あ\xe9".encode("iso2022_jp", "replace") == b'\x1b$B$"\x1b(B?'


def test_errors_give_their_range_and_reason():
    for data, want in (b"a\x8f\xa1", (1, 3, "incomplete")), (b"a\xa4 ", (1, 2, "illegal")):
        try:
            data.decode("euc_jp")
        except UnicodeDecodeError as error:
            assert (error.start, error.end, error.reason.split()[0]) == want
        else:
            raise AssertionError(data)
