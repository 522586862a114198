import random
from collections import UserDict
from pathlib import Path

import pytest

from robots.crt import CrtError
from robots.crt.describe import termcap
from robots.crt.describe.importing import from_capabilities
from robots.crt.describe.library import find
from robots.crt.describe.params import Template
from robots.crt.describe.terminfo import source_entry, system_entry
from robots.crt.stored import settings
from robots.crt.stored.folders import terminals_folder
from tests.support.screens import run

CASES = Path(__file__).parents[2] / "samples/termcap"
SOUND = "mine|My terminal:co#64:cl=^Z:cm=\\E=%+ %+ :"
SOUND_TERMINFO = "mine|My terminal,\n\tcols#64, clear=^Z, cup=\\E=%p1%' '%+%c%p2%' '%+%c,\n\t"
CODES = [
    "%d",
    "%2",
    "%3",
    "%.",
    "%+ ",
    "%+%",
    "%>( ",
    "%>%!",
    "%r",
    "%i",
    "%n",
    "%B",
    "%D",
    "%%",
    ";",
]


@pytest.fixture
def imported(tmp_path):
    def read(text, name=None):
        (tmp_path / "source").write_text(text + "\n")
        return source_entry(tmp_path / "source", name)

    return read


def tgoto(codes, row, column):
    """What 4.4BSD's tgoto sends, or None for a number that does not fit its digits."""
    place, turn, value, out = [row, column], 0, row, b""
    for code in codes:
        kind = code[1:2]
        if kind in ("", "%"):
            out += code[-1].encode()
        elif kind in "d23.+":
            if kind in ".+":
                out += bytes([(value + sum(code[2:].encode())) % 256 or 128])
            elif 0 <= value < (100 if kind == "2" else 1000):
                out += str(value).zfill(0 if kind == "d" else int(kind)).encode()
            else:
                return None
            turn = 1 - turn
            value = place[turn]
        elif kind == "r":
            turn, value = 1, place[1]
        elif kind == "n":
            place = [each ^ 0o140 for each in place]
            value = place[turn]
        elif kind == "i":
            place, value = [each + 1 for each in place], value + 1
        elif value < 0:
            return None  # C rounds the other way
        elif kind == ">":
            value += ord(code[3]) if value > ord(code[2]) else 0
        else:
            value = value // 10 * 16 + value % 10 if kind == "B" else value - 2 * (value % 16)
    return out


def test_any_mix_of_codes_means_what_it_does_in_tgoto():
    rng, compared = random.Random(9), 0
    for _ in range(3000):
        codes = rng.choices(CODES, k=rng.randint(1, 8))
        row, column = rng.randrange(24), rng.randrange(80)
        if (expected := tgoto(codes, row, column)) is not None:
            assert Template(termcap.translate("".join(codes)), 2).expand(row, column) == expected, (
                codes
            )
            compared += 1
    assert compared > 2000


@pytest.mark.parametrize(
    ("name", "cm"),
    [
        ("hz1500", "~^Q%r%>^^ %+`%+`"),
        ("act4", "^T%+^X%>/0%+P"),
        ("dm2500", "^L%r%n%.%."),
        ("delta", "^O%D%+9%D%+9"),
        ("regent100", "^K%+ ^P%B%."),
        ("adm3a", "\\E=%+ %+ "),
        ("vt100", "5\\E[%i%d;%dH"),
    ],
)
@pytest.mark.slow
def test_addresses_are_those_of_the_same_terminal_in_terminfo(ncurses_term, imported, name, cm):
    ours = imported(f"mine|My terminal:cm={cm}:").template("address")
    theirs = system_entry(name).template("address")
    for row in range(24):
        for column in range(80):
            assert ours.expand(row, column) == theirs.expand(row, column)


def test_every_string_with_parameters_is_padded_with_zeros(imported):
    found = imported(
        "base|A base:cm=5\\E[%i%2;\\\n\t%2H:DO=\\E[%3B:UP=\\E[%p1%dA:LE=\\E[%zD:RI=\\E[%dC:\n"
        "mine|My terminal:RI@:\\\n# a comment\n\t:cs=2.5*\\E[%i%2;%2r:tc=base:",
        "mine",
    )
    assert found.template("address").expand(1, 40) == b"\x1b[02;41H"
    assert found.template("region").expand(1, 4) == b"\x1b[02;05r"
    assert found.template("down_by").expand(7) == b"\x1b[007B"
    assert found.template("up_by").expand(7) == b"\x1b[7A"
    assert found.xon_xoff  # known by its scroll region as a VT100's heir
    assert found.delays == {"address": 5, "region": 60}
    assert not {"left_by", "right_by"} & set(found.output)


@pytest.mark.parametrize("cm", ["%z%d%d", "%d%d%", "%d%d%+", "%d%d%>a", "\\q%d%d", "%i" * 9000])
def test_an_address_that_cannot_be_translated_is_refused(imported, cm):
    with pytest.raises(CrtError, match="terminal 'mine', cm: "):
        imported(f"mine|My terminal:cm={cm}:")


@pytest.mark.parametrize("asked", ["la", "adm3a", "3a", "ADM-3A", "LA"])
def test_an_entry_has_one_name_and_keeps_the_others(imported, asked):
    found = imported(SOUND + "\nla|adm3a|3a|lsi adm3a:tc=mine:", asked)
    assert (found.name, found.aliases) == ("adm3a", ("la", "3a"))


def test_a_name_in_its_own_case_comes_first(imported):
    assert imported(SOUND + "\nMINE|A wider one:co#90:tc=mine:", "MINE").columns == 90


def test_a_saved_entry_answers_to_its_code_and_says_what_it_hides(tmp_path, capsys):
    from robots_config.commands import run as config

    assert config(["import", str(CASES / "two-letter-names.termcap"), "--entry", "BETA"]) == 0
    assert settings.find_terminal("bb").name == "beta"
    assert "hides" not in capsys.readouterr().out
    (tmp_path / "source").write_text(SOUND.replace("mine", "d1|vt100"))
    assert config(["import", str(tmp_path / "source")]) == 0
    assert "hides the bundled vt100; to undo that, delete" in capsys.readouterr().out
    assert settings.find_terminal("vt100").columns == 64
    (terminals_folder() / "vt100.toml").unlink()
    assert settings.find_terminal("vt100") == find("vt100")


@pytest.mark.parametrize(
    "text",
    [
        *(
            SOUND + f"{slip}:li#16:"
            for slip in ("it=8", "it#x", "bw#1", "ta=\\q", "r2=\\EA:\\EB\\EC")
        ),
        SOUND + "\\\n# a comment\n\t:it=8:\\\n\tvt=1:li#16:",
        *(
            SOUND_TERMINFO + f"{slip}, lines#16,"
            for slip in ("it=8", "ht=\\q", "rs2=\\EA,\\EB\\EC")
        ),
    ],
)
def test_a_fault_in_what_is_not_used_does_not_matter(imported, text):
    found = imported(text)
    assert (found.rows, found.columns, found.output["clear"]) == (16, 64, b"\x1a")


@pytest.mark.parametrize(
    "text",
    [
        *(SOUND + f"it=8:{slip}:" for slip in ("li=16", "ku=\\q", "is=\\EA:\\EB\\EC", "vt#8li#16")),
        *(SOUND_TERMINFO + f"it=8, {slip}," for slip in ("lines=16", "vt#8 lines#16")),
    ],
)
def test_a_fault_in_what_is_used_still_does(imported, text):
    with pytest.raises(CrtError, match="is not sound") as error:
        imported(text)
    assert "'it'" not in str(error.value)


def test_all_that_importing_asks_for_is_listed_as_needed():
    asked = set()

    class Watched(UserDict):
        def __contains__(self, name):
            asked.add(name)
            return super().__contains__(name)

        def get(self, name, default=None):
            asked.add(name)
            return super().get(name, default)

    for start in (b"\x1b[", b"\x1b="):
        strings = dict.fromkeys(termcap.TERMCAP_NAMES, b"\x1b[m") | {"cup": start + b"%d%d"}
        from_capabilities("mine", "", Watched(), Watched(strings))
    assert len(asked) > 70
    assert [name for name in asked if name and not termcap.is_needed(name, termcap=False)] == []


def test_the_termcap_names_are_those_of_tic(tmp_path):
    """An entry that cancels a termcap name is listed as cancelling the terminfo one."""
    pairs = {name: code for name, code in termcap.TERMCAP_NAMES.items() if name.islower()}
    source = "".join(f"t-{name}|an entry:{code}@:\n" for name, code in pairs.items())
    (tmp_path / "source").write_text(source)
    entries = run("tic", "-1", "-I", tmp_path / "source").stdout.split("t-")[1:]
    assert len(entries) == len(pairs)
    for name, entry in zip(pairs, entries, strict=True):
        assert f"\t{name}@," in entry
