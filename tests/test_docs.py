"""The docs say what is so."""

import re
import shlex
import shutil
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from robots import crt
from robots.crt.describe.capabilities import OUTPUT
from robots.crt.describe.description_file import EMULATION_FACTS, SCREEN, load
from robots.crt.describe.emulation import EMULATION
from robots.crt.describe.library import files
from tests.support.oracle import GameOracle
from tests.support.screens import need, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = [
    f"{name}.md"
    for name in ("start", "games", "serial", "config", "term", "serve", "troubleshooting")
]


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def prose(path):
    """A page without its code blocks, in which a comment looks like a heading."""
    return re.sub(r"```.*?```", "", path.read_text(), flags=re.DOTALL)


def anchors(path):
    """The anchors that GitHub makes from a page's headings. It numbers those that repeat."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(path), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


@pytest.fixture
def host():
    """A loopback address that accepts calls, to stand in for any host that an example names."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield f"127.0.0.1:{listening.getsockname()[1]}"


def check_term_example(words, screens, line, host):
    """cat stands in for the command, which need not be installed."""
    words = [re.sub("://.*", f"://{host}", word) for word in words]
    if "--" in words:
        words = [*words[: words.index("--")], "--", "cat"]
    if "--save-profile" in words:
        assert "Saved" in run(*words, check=True).stdout
        return
    screen = screens().start_console(*words)
    on_a_port = re.search("Showing on", screen.until(screen.text))
    (line if on_a_port else screen).type("\x1dq")
    assert screen.exit_status() == 0, screen.text()


@pytest.mark.exhaustive
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_command_runs(path, screens, console, host, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests/samples", "tests/samples")
    saved = console("--no-intro", "--seed", 1).wait("Round")
    saved.type(GameOracle().step() + "\x03")
    saved.exit_status()
    line = screens()
    for text in "".join(blocks(path.read_text(), "sh")).splitlines():
        if text.startswith("echo "):  # It writes a file for the next command.
            subprocess.run(text, shell=True, check=True)
        if not text.startswith("cpm-robots"):
            continue
        words = shlex.split(text.replace("/dev/ttyUSB0", line.port), comments=True)
        words = ["0" if word == "2323" else word for word in words]  # any port that is free
        if words[0] == "cpm-robots-term":
            check_term_example(words, screens, line, host)
            continue
        screen = screens().start_console(*words)

        def has_ended_or_waits(screen=screen):
            waits = re.search(
                r"Return|for help|\?=help|Showing on|Serving|CONFIG for|CONFIG FOR", screen.text()
            )
            return waits or screen.process.poll() is not None

        screen.until(has_ended_or_waits)
        screen.type("\x03")
        assert screen.exit_status() == 0, screen.text()


def test_the_library_example_runs(screens):
    _, example, _ = blocks(page("crt.md"), "python")
    screen = screens().start_console(sys.executable, "-c", example).wait("Arrows move the star")
    screen.type("\x1b[C\x1b[C\x1b[C\x1b[D")
    screen.until(lambda: screen.lines()[2].rstrip() == "  *")
    screen.type("q")
    assert screen.exit_status() == 0


def test_the_librarys_whole_program_runs_emulated_and_passes_its_test(screens, tmp_path):
    program, _, its_test = blocks(page("crt.md"), "python")
    (path := tmp_path / "order.py").write_text(program)
    run(sys.executable, "-c", its_test, cwd=tmp_path, check=True)
    screen = screens().start_console(sys.executable, path, "--emulate", "adm3a", "--baud", 1200)
    # An ADM-3A has no é, which must not come as an e.
    for text, keys in ("Coffee", "b"), ("Cups", "Anén\r3\r"), ("Send", "y"), ("3 for Ann", "qq"):
        screen.wait(text).type(keys)
    assert screen.exit_status() == 0


def test_the_example_description_loads(tmp_path):
    (tmp_path / "example").write_text(blocks(page("descriptions.md"), "toml")[0])
    assert load(tmp_path / "example").template("address").expand(1, 2) == b'\x1b=!"'


def test_the_references_are_complete():
    for name, keys in (
        ("descriptions.md", [*SCREEN, *OUTPUT, *EMULATION_FACTS, *EMULATION]),
        ("terminals.md", [path.stem for path in files()]),
        ("crt.md", crt.__all__),
    ):
        assert [key for key in keys if not re.search(rf"`{re.escape(key)}[`(]", page(name))] == []


def test_links_and_paths_exist():
    for path in PAGES:
        text = path.read_text()
        links = [path.parent / link for link in re.findall(r"\]\(([^)#]+)", text)]
        named = re.findall(r"`((?:robots|config|tests|termcaps)/[\w/.]*)`", text)
        assert [
            each for each in (*links, *(ROOT / name for name in named)) if not each.exists()
        ] == []


def test_the_anchors_of_links_exist():
    broken = []
    for path in PAGES:
        for name, anchor in re.findall(r"\]\(([^)#:]*)#([^)]*)\)", prose(path)):
            target = path.parent / name if name else path
            if not target.exists() or anchor not in anchors(target):
                broken.append(f"{path.name}: {name}#{anchor}")
    assert broken == []


def test_the_manual_is_under_10000_words():
    words = {name: len(page(name).split()) for name in MANUAL}
    assert sum(words.values()) < 10_000, words


@pytest.mark.parametrize("name", MANUAL)
def test_a_page_of_the_manual_begins_with_a_command(name):
    opening = re.match(r"# [^\n]+\n\n([^#]*?)```sh\n(.*?)```", page(name), re.DOTALL)
    assert opening, "no sh block comes before the first section"
    introduction, commands = opening.groups()
    assert len(re.findall(r"[.:?!]\s", introduction)) <= 2, "over two sentences come first"
    assert re.search(r"^(cpm-robots|make play)", commands, re.MULTILINE)


def test_no_row_of_a_table_is_over_140_characters():
    rows = [(path.name, row) for path in PAGES for row in re.findall(r"(?m)^ *\|.*", prose(path))]
    assert [(name, row) for name, row in rows if len(row) > 140] == []


@pytest.mark.parametrize(
    ("manual", "commands"),
    [
        (
            "cpm-robots.6",
            [
                "",
                "cpm",
                "unix",
                "minefield",
                "micro",
                "ricochet",
                "resume",
                "replay",
                "scores",
                "autoplay",
                "edit",
                "serve",
                "call",
                "solve micro",
                "solve ricochet",
            ],
        ),
        ("cpm-robots-config.1", ["", "use", "import", "export", "test", "detect"]),
        ("cpm-robots-term.1", [""]),
    ],
)
@pytest.mark.slow
def test_the_man_pages_render_and_name_every_option(manual, commands):
    shown = run(
        need("man"), "--warnings", "-l", ROOT / "docs/man" / manual, env={"MANWIDTH": "300"}
    )
    assert shown.stderr == ""
    for words in commands:
        usage = run(manual.rpartition(".")[0], *words.split(), "--help", check=True).stdout
        assert [flag for flag in re.findall(r"--[a-z-]+", usage) if flag not in shown.stdout] == []


def test_the_table_of_terminals_is_what_their_files_say():
    text = page("terminals.md")
    settings = text.partition("## Settings")[2].partition("\n## ")[0].replace("\n  ", " ")
    notes = {
        name: note
        for names, note in re.findall(r"^- (.*?): (.*)", settings, re.MULTILINE)
        for name in re.findall(r"`(.*?)`", names)
    }
    for each in map(load, files()):
        flow = "yes" if each.xon_xoff else "no"
        facts = each.title, f"{each.rows}x{each.columns}", flow, ", ".join(each.aliases)
        assert f"| `{each.name}` | {' | '.join(facts)} |\n" in text
        assert notes.get(each.name, "") == each.notes
