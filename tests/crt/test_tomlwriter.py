"""A TOML file that is written again keeps the user's comments."""

import stat
from dataclasses import replace

import pytest

from robots.crt import Line, find
from robots.crt.describe.description_file import dumps, dumps_over, load
from robots.crt.stored import profiles, settings, user_library
from robots.crt.stored.folders import settings_file
from robots.crt.stored.profiles import Profile

LINES = """\
# Zoë's lines
FORMAT = 2

[console]  # windows
xterm = "vt52"  # for fun

# in the den
[[line]]
port = "/dev/a"
Baud = 300  # switch 3
# baud = 110

# in the hall
[[line]]  # loose plug
# the left socket
port = "/dev/b#1"
# the end"""


def put(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_comments_move_with_their_line(encoding):
    path = put(settings_file(), LINES, encoding)
    changed = settings.load().with_line(settings.SavedLine(Line("/dev/a", 1200), "vt100"))
    settings.save(changed)
    text = path.read_text("utf-8")
    assert settings.load() == changed
    for part in (
        "# Zoë's lines\nformat = 2\n",
        '[console]  # windows\nxterm = "vt52"  # for fun\n',
        '\n\n# in the hall\n[[line]]  # loose plug\n# the left socket\nport = "/dev/b#1"\n# the',
        '\n\n# in the den\n[[line]]\nport = "/dev/a"\nbaud = 1200  # switch 3\n# baud = 110\n',
    ):
        assert part in text
    settings.save(changed)
    assert path.read_text("utf-8") == text


def test_the_comments_of_what_is_forgotten_come_last():
    path = put(settings_file(), LINES)
    saved = settings.load()
    settings.save(saved._replace(lines=saved.lines[1:]))
    assert path.read_text("utf-8").endswith("\n\n# in the den\n# switch 3\n# baud = 110\n")


@pytest.mark.parametrize(
    "text",
    [
        'format = 1\n# mine\n[line]\nport = "/dev/a"\n',
        'format = 2\nline = [\n  {port = "/dev/a"},  # mine\n]\n',
        'format = 2\nconsole.xterm = "vt52"  # mine\n',
        'format = 2\nconsole = {xterm = "vt52"}  # mine\n',
    ],
)
def test_any_layout_keeps_its_comment(text):
    path = put(settings_file(), text)
    saved = settings.load()
    settings.save(saved)
    assert settings.load() == saved and path.read_text().count("# mine") == 1


def test_profiles_keep_their_comments():
    table = "# my BBS\n[profile.bbs]\noptions = [\n  '--echo',  # half duplex\n]  # few\n"
    path = put(profiles.profiles_file(), f"format = 1\n\n{table}")
    other = Profile(["--key=f1=\x1b\x7f\\e#\u200b😀"], ["sh"])
    profiles.save("other", other)
    assert table in path.read_text() and profiles.find("other") == other
    profiles.forget("other")
    assert table in path.read_text()
    profiles.save("bbs", Profile(["--baud=300"], []))
    assert '[profile.bbs]\n# half duplex\noptions = ["--baud=300"]  # few\n' in path.read_text()


def test_profiles_are_private():
    profiles.save("bbs", Profile(["--key=f1=secret"], []))
    path = profiles.profiles_file()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o644)
    profiles.load()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_description_keeps_the_users_comments_and_no_stale_one_of_ours(tmp_path):
    old = find("adm3a")
    text = dumps(old).replace("[keys]", "# from the manual\n[keys]")
    path = put(tmp_path / "a.toml", text.replace("# lines on the screen", "# with more RAM"))
    new = replace(old, rows=12, output={k: v for k, v in old.output.items() if k != "bell"})
    expected = dumps(new).replace("[keys]", "# from the manual\n[keys]")
    assert dumps_over(path, new) == expected.replace("# lines on the screen", "# with more RAM")
    user_library.write(path, new)
    assert load(path) == new and "# with more RAM" in path.read_text()
    assert dumps_over(path, find("vt52")) == dumps(find("vt52"))
