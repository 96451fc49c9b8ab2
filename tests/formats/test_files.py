import pytest

from skirmish.formats.files import convert_json, read_json
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Refusal

TEXT = '{\n  "title": "Château",\n  "size": [3, 4.5]\n}\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_and_line_ends_read_the_same(encoding, line_end):
    assert read_json(TEXT.replace("\n", line_end).encode(encoding)) == {"title": "Château", "size": [3, 4.5]}


def test_a_file_cut_anywhere_is_said_to_be_cut_short():
    data = TEXT.strip().encode()
    for length in range(1, len(data)):
        with pytest.raises(Refusal, match="cut short"):
            read_json(data[:length])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b'<?xml version="1.0"?><character/>', "XML"),
        (b"PK\x03\x04\x14\x00", "ZIP"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"Dear GM\nhello", "begins with “Dear GM”"),
        (b"[1, 2]", "a list"),
        (b'{"a": 1,\r"b" 2}', "line 2, column 5"),
        (b'{\n<<<<<<< HEAD\n"a": 1\n}', "merge"),
        (b'{\r\n"a":\r\nNaN}', "Line 3 holds a number that is NaN"),
        (b'{"a": -Infinity}', "infinite"),
        (b'{"a": 1e999}', "too large"),
        pytest.param(b'{"a":' + b"[" * 200 + b"]" * 200 + b"}", "nested", id="deep"),
        pytest.param(b"[" * 200_000, "nested", id="bottomless"),
        pytest.param(b'{"a":[' + b"0," * 2_000_000 + b"0]}", "2000000 values", id="crowded"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_json(data)


def test_an_oversized_file_is_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 2**20)
    with pytest.raises(Refusal, match="limit of 1 MB"):
        read_json(b"{}" + b" " * 2**20)


def test_a_value_of_the_wrong_type_is_pointed_at():
    assert convert_json({"size": ["3", 4]}, dict[str, list[float]]) == {"size": [3, 4]}
    with pytest.raises(Refusal, match=r"Expected float, got null - at .*\[1\]"):
        convert_json({"size": [3, None]}, dict[str, list[float]])
