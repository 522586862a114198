import os
import sys
from pathlib import Path

import pytest

from robots.crt import CrtError
from robots.crt.textfile import read_bytes, read_text
from tests.support.screens import run

SAMPLES = Path(__file__).parents[1] / "samples"
BOARD = (SAMPLES / "ricochet.txt").read_text()
TEXTS = {
    "grid": "".join(BOARD.splitlines(keepends=True)[1:18]),
    "dice": (SAMPLES / "micro.txt").read_text(),
    "termcap": "mine|My terminal:co#64:cl=^Z:cm=\\E=%+ %+ :\n",
    "dense termcap": "t|x:cm=\\E\\021%r%.%.:\n",
    "command": "dir\n",
    "colours": "\x1b[01;32mcksum\x1b[0m\n\x1b[01;32mclear\x1b[0m \n",
    "accents": f"Zoë\u2019s “board”, 5 €\n{BOARD}",
}


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", 1 << 20)

    return read


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_encoding_is_read(read, name, encoding):
    for ending in ("", " ", "\x1a\x1a"):
        assert read((TEXTS[name] + ending).encode(encoding)) == TEXTS[name] + ending.strip("\x1a")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", ["Привет, это описание терминала.\n", "これは端末の設定です\uff1a\n", "Терминал\n"]
)
def test_utf16_need_not_be_latin(read, text, encoding):
    assert read(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["Entry €5", "© 2027", "25°C", "é\n"])
def test_a_short_text_is_read(read, text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_unmarked_utf16_and_utf32_are_refused(read, encoding):
    with pytest.raises(CrtError, match="save it as plain text, in UTF-8"):
        read(BOARD.encode(encoding))


def test_utf16_that_is_cut_short_is_refused(read):
    with pytest.raises(CrtError, match="damaged UTF-16"):
        read(BOARD.encode("utf-16")[:-1])


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n", "\r\r\n"])
def test_every_line_end_is_kept(read, end):
    assert read(f"a{end}{end}b{end}{end}".encode()) == "a\n\nb\n\n"


@pytest.mark.parametrize("padding", [b"\x1a" + b"\xe5" * 101, b"\x1a" * 102, b"\0" * 102])
@pytest.mark.parametrize("text", ["10 PRINT 'café'\n", "10 PRINT 'café'", "Привет, мир\n"])
def test_utf8_is_read_before_cpm_padding(read, text, padding):
    assert read(text.encode() + padding) == text


def test_a_comment_in_a_dos_code_page_does_not_spoil_the_rest(read):
    for comment in ("# für\n", "# für \n"):
        assert read((comment + BOARD).encode("cp437")).partition("\n")[2] == BOARD


@pytest.mark.slow
def test_bundled_terminals_are_read_without_the_slow_imports():
    program = """if True:
        import sys
        from robots.crt.stored import settings
        from robots.crt.describe.library import files, find
        print(len(settings.load().lines), len([find(str(path)) for path in files()]) > 50)
        print("ftfy" in sys.modules or "tomlkit" in sys.modules)
    """
    assert run(sys.executable, "-c", program).stdout == "0 True\nFalse\n"


@pytest.mark.parametrize(("limit", "size"), [(2048, "2 KB"), (1 << 20, "1 MB")])
def test_a_file_may_reach_the_limit_but_not_pass_it(tmp_path, limit, size):
    path = tmp_path / "file"
    path.write_bytes(bytes(limit))
    assert read_bytes(path, limit) == bytes(limit)
    path.write_bytes(bytes(limit + 1))
    with pytest.raises(CrtError, match=f"over the limit of {size}"):
        read_bytes(path, limit)


def test_what_is_no_file_is_named(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    kinds = {tmp_path: "folder", Path(os.devnull): "device", tmp_path / "pipe": "pipe"}
    for path, kind in kinds.items():
        with pytest.raises(CrtError, match=f"is a {kind}"):
            read_bytes(path, 1024, allow_pipe=False)
