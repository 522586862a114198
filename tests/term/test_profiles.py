"""Profiles: saving, using, overruling, listing and removing them."""

import os
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robots.crt.describe.library import find_file
from robots.crt.opening.option import Option, add_options
from robots.crt.stored import profiles
from robots.term import flags, main, options
from robots.term.profile_options import parse
from robots_config.cli import main as config_main
from tests.support.screens import run


@pytest.fixture
def save(tmp_path, monkeypatch, capsys):
    """Saves a profile from the folder `tmp_path`, and returns the report."""
    monkeypatch.chdir(tmp_path)

    def save(name, line):
        assert main(["--save-profile", name, *shlex.split(line)]) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return save


def values(*words):
    return vars(parse(options._parser(), list(words))[0]) | {"typed": None}  # Its order may differ.


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("--cpm x", ("kaypro", "bs", True, True, None)),
        ("--emulate vt100 --cpm --no-raw --baud 300 x", ("vt100", "bs", False, True, 300)),
        ("--no-backspace --no-hold --no-emulate --cpm x", (None, None, True, False, None)),
        ("--cpm --no-raw --raw --backspace del x", ("kaypro", "del", True, True, None)),
        ("--cpm /dev/ttyUSB7", ("kaypro", "bs", False, False, None)),
    ],
)
def test_other_options_overrule_cpm_in_a_profile_too(save, line, wanted):
    save("p", line)
    for got in (values(*line.split()), values("--profile", "p")):
        assert (
            tuple(got[name] for name in ("emulate", "backspace", "raw", "hold", "baud")) == wanted
        )
    assert not values("--profile", "p", "--no-cpm")["hold"]


@pytest.mark.parametrize("name", ["/dev/ttyUSB7", "COM3", r"\\.\COM10", "telnet://localhost"])
def test_a_port_or_a_url_in_place_of_a_command_connects(name):
    got = values("--echo", name, "--baud", "300")
    assert (got["connect"], got["baud"], got["echo"], got["command"]) == (name, 300, True, [])
    assert values("--", name)["command"] == [name]
    assert values("vim", name, "--baud")["command"] == ["vim", name, "--baud"]


def test_the_command_runs_in_its_folder_from_anywhere(term, save, tmp_path):
    Path("machine").write_text('#!/bin/sh\necho "$TERM $1 $(cat disk)"; read x\n')
    Path("machine").chmod(0o755)
    Path("disk").write_text("A0>")
    save("rc2014", "--emulate vt52 --log kept.log -- ./machine --baud")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    screen = term("--profile", "RC2014", "--log", "here.log").wait("vt52 --baud A0>")
    screen.type("\r")
    assert screen.exit_status() == 0
    assert "A0>" in Path("here.log").read_text()
    assert not (tmp_path / "kept.log").exists()


def test_paths_are_stored_absolute_and_names_as_they_are(save, tmp_path):
    Path("mine.toml").write_bytes(find_file("adm3a").read_bytes())
    Path("vt100").touch()
    assert config_main(["use", "vt52", "--port", "/dev/x", "--name", "den", "--force"]) == 0
    save("a", "--emulate mine.toml --terminal vt100 --connect tty --port den --log a.log")
    assert profiles.find("a").words == [
        f"--emulate={tmp_path}/mine.toml",
        "--terminal=vt100",
        f"--connect={tmp_path}/tty",
        "--port=den",
        f"--log={tmp_path}/a.log",
    ]
    save("b", "--connect telnet://localhost")
    assert profiles.find("b").words == ["--connect=telnet://localhost"]
    save("c", "--no-directory vi")
    assert profiles.find("c").words == ["--", "vi"]


@pytest.mark.parametrize(
    ("stored", "beside", "meant"),
    [
        ("--baud 300 --echo", "--baud 9600", "--baud 9600 --echo"),
        ("--protocol zmodem", "--protocol xmodem", ""),
        ("--baud 300 --echo --absolute", "--no-echo --no-baud", "--absolute"),
        ("--key f1=A --raw", "--key f2=B --no-raw", "--key f1=A --key f2=B"),
        ("--key f1=A --return lf", "--no-key --key f2=B", "--key f2=B --return lf"),
        ("--serial", "--port /dev/x", "--port /dev/x"),
        ("--port /dev/x", "--serial", "--serial"),
        ("--echo -- RunCPM", "--connect /dev/x", "--echo --connect /dev/x"),
        ("--connect /dev/x", "-- cat -v", "cat -v"),
        ("-- RunCPM", "-- cat", "cat"),
        ("-- RunCPM", "--directory /", "--directory / RunCPM"),
    ],
)
def test_options_beside_a_profile_overrule_it(save, stored, beside, meant):
    save("a", stored)
    assert values("--profile", "a", *beside.split()) == values(*meant.split())


def test_an_option_that_is_declared_needs_no_other_code(monkeypatch):
    many = Option("many", kind=str, repeats=True)
    monkeypatch.setitem(flags.BY_FLAG, many.flag, many)
    parser = options._parser()
    add_options(parser, [many])
    profiles.save("a", parse(parser, ["--many", "x=1", "--many=y"])[1])
    assert parse(parser, ["--many", "x=2", "--profile", "a"])[0].many == ["x=1", "y", "x=2"]


def test_every_option_takes_one_value_or_none():
    """Profiles rely on this to join an option to its value."""
    actions = options._parser()._option_string_actions.values()
    assert {action.nargs for action in actions} == {0, None}


WORDS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12) | (
    st.sampled_from(["--", "--echo", "--profile", "\u200b\xa0", "\x1a", "\r\n", "'''", "\\"])
)
OPTIONS = st.one_of(
    st.sampled_from([["--echo"], ["--no-echo"], ["--escape", "^A"], ["--emulate=kaypro"]]),
    st.integers(50, 115200).map(lambda rate: ["--baud", str(rate)]),
    st.sampled_from([["--key", "f1=ESC ="], ["--key=f2="], ["--raw"], ["--return", "LF"]]),
    WORDS.map(lambda word: ["--capture", f"/{word}"]),
)


@settings(max_examples=25, deadline=None)
@given(st.lists(OPTIONS, max_size=5), st.lists(WORDS, min_size=1, max_size=4))
@pytest.mark.slow
def test_a_profile_means_what_was_typed(chosen, command):
    words = ["--directory", "/", *(word for option in chosen for word in option), "--", *command]
    assert main(["--save-profile", "a", *words]) == 0
    assert values("--profile", "a") == values(*words)
    assert profiles.find("a").command == command


def test_replacing_quotes_the_old_profile(save):
    assert "Replaced" not in save("a", "--baud 300")
    assert "Replaced the profile a, which was: --baud=300\n" in save("A", "--profile a --echo")
    assert profiles.listing() == "a: --baud=300 --echo"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--profile rc", "there is no profile 'rc'; the profiles are bbs, rc2014"),
        ("--save-profile ../x --echo", "cannot be named '../x'"),
        ("--save-profile bbs", "needs the options or the command"),
        ("--save-profile bbs --emulate kaypor", "Did you mean kaypro"),
        ("--save-profile bbs --framing 9", "as in 8N1"),
        ("--save-profile bbs --connect host:23", "needs socket://"),
        ("--save-profile bbs --connect telnet://127.0.0.1:99999", "telnet://HOST[:PORT]"),
        ("--save-profile bbs --connect htp://127.0.0.1", "htp:// here); name a device, telnet://"),
        ("--save-profile bbs --log a --capture a", "is the log"),
        ("--save-profile bbs --directory gone", "there is no folder gone"),
        ("--save-profile bbs -- \udcff", "must be UTF-8"),
    ],
)
def test_a_wrong_call_changes_nothing(save, capsys, line, message):
    save("rc2014", "--echo")
    save("bbs", "--echo")
    before = profiles.profiles_file().read_bytes()
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
    assert profiles.profiles_file().read_bytes() == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "needs a newer release"),
        ("format = 1\n[profile.a]\noptions = '--echo'", "must be a list of words"),
        ("format = 1\n[profile.a]\noptions = ['echo']", "'echo' is no option"),
        ("format = 1\n[profile.a]\noptions = ['--baud=fast']", "profile.a: argument --baud"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(save, capsys, text, message):
    save("a", "--echo")
    profiles.profiles_file().write_text(text)
    assert main(["--profile", "a", "--save-profile", "b"]) == 2
    error = capsys.readouterr().err
    assert "profiles.toml: " in error
    assert message in error
    assert profiles.profiles_file().read_text() == text


@pytest.mark.in_process
def test_config_lists_and_removes_profiles():
    for name in ("a", "b", "den"):
        profiles.save(name, profiles.Profile(["--echo"], ["my cpm"]))
    run("cpm-robots-config", "use", "vt52", "--port=/dev/x", "--name=den", "--force", check=True)
    assert "b: --echo -- 'my cpm'\n" in run("cpm-robots-config", "profiles").stdout
    assert "The profiles are a, b, den." in run("cpm-robots-config", "forget", "x").stderr
    run("cpm-robots-config", "forget", "profile", "den", check=True)
    assert "den: vt52" in run("cpm-robots-config", "lines").stdout
    run("cpm-robots-config", "forget", "a", check=True)
    dialogue = run("cpm-robots-config", stdin="profiles\nforget b\nprofiles\nquit\n").stdout
    assert "b: --echo" in dialogue
    assert "Forgot the profile b" in dialogue
    assert "No profile is saved" in dialogue
    assert profiles.load() == {}
