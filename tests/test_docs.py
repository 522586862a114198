"""The docs say what is so."""

import re
import shlex
import shutil
import socket
import sys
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


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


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
                r"Return|for help|\?=help|Playing on|Serving|CONFIG for|CONFIG FOR", screen.text()
            )
            return waits or screen.process.poll() is not None

        screen.until(has_ended_or_waits)
        screen.type("\x03")
        assert screen.exit_status() == 0, screen.text()


def test_the_library_example_runs(screens):
    (example,) = blocks(page("crt.md"), "python")
    screen = screens().start_console(sys.executable, "-c", example).wait("Arrows move the star")
    screen.type("\x1b[C\x1b[C\x1b[C\x1b[D")
    screen.until(lambda: screen.lines()[2].rstrip() == "  *")
    screen.type("q")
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
        usage = run(manual.rpartition(".")[0], *words.split(), "--help").stdout
        assert [flag for flag in re.findall(r"--[a-z-]+", usage) if flag not in shown.stdout] == []


def test_the_table_of_terminals_is_what_their_files_say():
    for each in map(load, files()):
        flow = "yes" if each.xon_xoff else "no"
        facts = each.title, f"{each.rows}x{each.columns}", flow, ", ".join(each.aliases), each.notes
        assert f"| `{each.name}` | {' | '.join(facts)} |" in page("terminals.md")
