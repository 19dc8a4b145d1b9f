import pytest

from bench.errors import BadFile, LadderError
from bench.files.jsonio import read_json
from bench.files.paths import path_for_id


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_every_encoding_reads_alike(tmp_path, encoding):
    (tmp_path / "a.json").write_bytes('\r\n{\r\n"seat": "a · b"\r\n}\r\n\r\n'.encode(encoding))
    assert read_json(tmp_path / "a.json") == {"seat": "a · b"}


def nested(depth):
    return b'{"a":' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b" \n", "empty"),
        (b'{"history": [{"side": "B"}', "cut-off"),
        (b'{"title": "Rev', "cut-off"),
        (b"<html>", "not-json"),
        (b'{"a": NaN}', "not-json"),
        (b'{"a": ' + b"9" * 5000 + b"}", "not-json"),
        (b"[1]", "schema"),
        (b'{"a": "\xb7"}', "encoding"),
        (nested(65), "too-deep"),
        (nested(200_000), "too-deep"),
        (b" " * (8 << 20) + b"{}", "too-large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, data, code):
    (tmp_path / "a.json").write_bytes(data)
    with pytest.raises(BadFile, match=r"a\.json: ") as raised:
        read_json(tmp_path / "a.json")
    assert raised.value.code == code


def test_64_levels_are_allowed(tmp_path):
    (tmp_path / "a.json").write_bytes(nested(64))
    assert "a" in read_json(tmp_path / "a.json")


def test_half_an_emoji_becomes_printable(tmp_path):
    (tmp_path / "a.json").write_text('{"say": "\\ud83d!"}')
    assert read_json(tmp_path / "a.json") == {"say": "\ufffd!"}


@pytest.mark.parametrize("record_id", ["../x", "/x", "a/../../x", "a\\b", "C:x", "", "a//b", ".git/x", "out/x"])
def test_an_id_cannot_leave_its_folder(tmp_path, record_id):
    (tmp_path / "matches").mkdir()
    (tmp_path / "matches/out").symlink_to(tmp_path)
    with pytest.raises(LadderError, match="invalid id"):
        path_for_id(tmp_path / "matches", record_id, ".json")
