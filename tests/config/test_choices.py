"""Saved lines are never changed unannounced, and their names work where a terminal's does."""

import os
from dataclasses import replace

import pytest

from robots.crt import CrtError, Line
from robots.crt.describe.library import find
from robots.crt.stored import settings, user_library
from robots_config.cli import main
from robots_config.dialogue.command_loop import CommandLoop
from robots_config.dialogue.configurator import Configurator
from robots_config.dialogue.prompter import Prompter
from robots_config.stored import choices
from tests.support.screens import need

LAB, DEN = "/dev/ttyLAB", "/dev/ttyDEN"


class ScriptedPrompter(Prompter):
    """Takes its answers from a list, and records what is printed."""

    width = 500

    def __init__(self, answers):
        self.answers, self.written = list(answers), ""
        self.screen = find("xterm-256color")

    def _write(self, text):
        self.written += text

    def _read_line(self):
        assert self.answers, self.written
        return self.answers.pop(0)


def dialogue(*answers):
    """What is shown in a dialogue that takes just these answers."""
    prompter = ScriptedPrompter(answers)
    CommandLoop(prompter).run()
    assert prompter.answers == []
    return prompter.written


@pytest.fixture
def config(capsys):
    def run(words):
        main(words.split())
        return "".join(capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def two_lines(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("robots_config.dialogue.location.check_port", lambda port: None)
    choices.use(find("vt52"), Line(LAB, 1200, flow="rtscts"), "lab")
    choices.use(find("adm3a"), Line(DEN, 2400, flow="none"), "den")


@pytest.mark.slow
def test_use_says_what_it_replaces(config):
    assert "den was adm3a at 2400 baud" in config("use wy50 --baud 300 --force")
    assert " was " not in config("use wy50 --port den --force")
    assert "den is now called hall" in config("use wy50 --port den --name hall --force")
    config("use vt100")
    assert "this console was vt100" in config("use vt220")


@pytest.mark.parametrize(
    "answers",
    [("pick wy50", "den", "", "n"), ("where", "den", "", "save wy50", "n")],
)
def test_the_dialogue_says_it_before_asking(answers):
    before = settings.load()
    said = dialogue(*answers, "quit")
    assert said.index("den is now adm3a at 2400 baud") < said.rindex("(yes)?")
    assert settings.load() == before


@pytest.mark.slow
def test_delete_names_the_lines_that_use_it():
    choices.use(replace(find("vt52"), name="mine", aliases=()), Line(LAB))
    said = dialogue("delete lab", "delete mine", "quit")
    assert "FORGET removes a line" in said
    assert "in use on the line lab. First PICK" in said and "Delete mine" not in said
    assert settings.load().find_line("lab").terminal == settings.find_terminal("mine").name
    dialogue("edit rows = 12", "den", "save", "none", "quit")
    assert "The bundled adm3a would take" in dialogue("delete adm3a", "n", "quit")


@pytest.mark.parametrize("port", ["ttyB", "./ttyB"])
@pytest.mark.slow
def test_a_relative_port_is_saved_whole_with_its_link(config, port):
    os.symlink("elsewhere", "ttyB")
    config(f"use vt100 --port {port} --force")
    assert settings.load().line.port == os.path.join(os.getcwd(), "ttyB")


@pytest.mark.parametrize("port", ["COM3", "com12", "loop://", "/dev/../dev/ttyS0"])
@pytest.mark.slow
def test_other_ports_are_saved_as_typed(config, port):
    config(f"use vt100 --port {port} --force")
    assert settings.load().line.port == port


@pytest.mark.parametrize("saving", [("save", "none"), ("save", "", "")])
def test_saving_an_edit_leaves_the_lines_alone(saving, monkeypatch):
    monkeypatch.setattr(Configurator, "test", lambda _, found: replace(found, untested=False))
    before = settings.load()
    said = dialogue("edit clear = ESC *", "vt52", *saving, "quit")
    assert "stays in use on the line lab" in said
    assert (settings.load(), settings.find_terminal("vt52").output["clear"]) == (before, b"\x1b*")


def test_a_line_that_is_set_anew_becomes_the_last():
    dialogue("line", "lab", "", "save vt52", "", "quit")
    assert settings.load().line.port == LAB


def test_a_file_can_be_saved_with_no_location():
    before = settings.load()
    dialogue("copy vt52", "mine", "", "save", "none", "quit")
    assert (settings.load(), settings.find_terminal("mine").name) == (before, "mine")


def test_the_dialogue_exports(tmp_path):
    said = dialogue("export lab", "", "ex vt100", "-", "x.termcap", "quit")
    assert "sudo agetty -L -h ttyLAB 1200 vt52" in said
    assert "cup=" in (tmp_path / "vt52.ti").read_text()
    assert ":cm=" in (tmp_path / "x.termcap").read_text()


@pytest.mark.parametrize(
    ("words", "mark"),
    [("x.termcap", ":cm="), ("X.TC", ":cm="), ("x", "cup="), ("x.tc --format terminfo", "cup=")],
)
@pytest.mark.slow
def test_an_export_goes_by_the_ending_and_the_saved_line(config, tmp_path, words, mark):
    assert "sudo agetty -L ttyDEN 2400 adm3a" in config(f"export adm3a -o {words}")
    assert mark in (tmp_path / words.split()[0]).read_text()


@pytest.mark.slow
def test_a_line_name_is_taken_or_explained(config):
    assert config("show lab") == config("show vt52")
    assert config("export LAB") == config("export vt52")
    assert f"no port {LAB}" in config("test lab")
    assert "give --port lab, or vt52" in config("use lab")
    assert f"none ({LAB})" in dialogue("pick", "lab", "", "", "", "quit")
    assert "Did you mean den?" in config("use vt100 --port dne")
    assert "Did you mean den?" in dialogue("where", "dne", "here", "quit")
    assert "--port hall" in config("use vt100 --port den --name hall --force")


def test_an_abbreviation_must_fit_one_command():
    said = dialogue("e", "q", "ed rows", "vt52", "12", "quit", "y")
    assert "Answer edit or export" in said and "Answer quick or quit" in said
    assert "Rows (24)?" in said


def test_quit_is_obeyed_where_a_terminal_is_asked_for():
    assert "That is a command" in dialogue("pick", "help", "quit")
    assert "Quit without saving" in dialogue("copy vt52", "", "", "pick", "quit", "y")


def test_a_wrong_line_setting_gets_an_example():
    assert "as in: 1200 7E1 none" in dialogue("where", "lab", "fast", "", "quit")


@pytest.mark.parametrize(
    ("answers", "echo"),
    [
        (["edit lead-in = 1B 3D", "vt52", ""], "= ESC = row+32"),
        (["edit row offset = 20", "vt52", ""], "= ESC Y row+32"),
        (["edit row offset = 20", "vt52", "keep"], "= ESC Y row+20"),
        (["edit column offset = 21h", "vt52"], "col+33"),
    ],
)
def test_a_likely_mistake_is_mended_in_one_answer(answers, echo):
    assert echo in dialogue(*answers, "quit", "y")


@pytest.mark.parametrize("form", ["terminfo", "termcap"])
def test_an_export_spells_the_title_and_notes_in_ascii(config, form, tmp_path):
    mine = replace(find("vt100"), name="mine", aliases=(), title="Büro Straße", notes="Grüße")
    user_library.save(mine)
    source = config(f"export mine --format {form}")
    assert "mine|Buro Strasse" in source and "# Grusse" in source
    (tmp_path / "source").write_text(source, "ascii")
    if form == "terminfo":
        need("tic")
        assert user_library.imported(str(tmp_path / "source")).title == mine.title


def test_a_description_that_another_would_hide_is_not_called_saved():
    user_library.save(replace(find("vt100"), name="my-term", aliases=()))
    with pytest.raises(CrtError, match=r"same name as your my-term\.toml"):
        choices.use(replace(find("vt52"), name="myterm", aliases=()), Line(LAB))


@pytest.mark.parametrize("term", ["xterm-256color", "tmux-256color", "linux", "vt52"])
def test_return_alone_keeps_the_present_terminal(term, monkeypatch):
    monkeypatch.setenv("TERM", term)
    shown = dialogue("", "", "", "", "")
    assert f"Terminal ({term})?" in shown
    assert "TERM says" not in shown
    assert settings.console_terminal() == find(term)


@pytest.mark.parametrize(("chosen", "kept"), [("vt100", "xterm-256color"), ("wy50", "wy50")])
def test_return_alone_restores_colour_but_trusts_a_choice_of_other_codes(chosen, kept):
    choices.use(find(chosen), None)
    dialogue("", "", *(["", "", ""] if chosen != kept else ["here", "y", "", ""]))
    assert settings.console_terminal().name == kept


def test_return_alone_leaves_a_saved_line_alone():
    before = settings.load().lines
    assert before
    assert "or none (here)?" in dialogue("", "", "", "", "")
    assert settings.load().lines == before


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("vt100", "would lose their colour and the mouse."),
        ("xterm", "would lose all but 8 colours."),
        ("adm3a", "would garble it."),
    ],
)
def test_the_dialogue_warns_as_use_does_and_return_declines(name, harm, config):
    shown = dialogue("", name, "console", *["y"] * ("garble" in harm), "", "")
    assert settings.load().consoles == {}
    warning = choices.console_warning(find(name))
    assert harm in warning
    assert warning.endswith(f"cpm-robots --emulate {name}")
    assert warning in shown
    assert warning in config(f"use {name}")


def test_a_terminal_gets_its_own_flow_control_and_keeps_a_stated_one():
    assert main(["use", "adm3a", "--port", "loop://", "--name", "bay"]) == 0
    dialogue("pick vt100", "bay", "", "", "quit")
    assert settings.load().find_line("bay").line.flow == "xonxoff"
    assert main(["use", "adm3a", "--port", "bay", "--flow", "xonxoff"]) == 0
    dialogue("line", "bay", "", "save adm3a", "", "quit")
    assert settings.load().find_line("bay").line.flow == "xonxoff"
