import os
import shutil
import subprocess
import termios
import tty

import pytest

from tests.support.screens import missing
from tests.windows.environment import Wine, missing_tools


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    if needed := missing_tools():
        missing(" and ".join(needed))
    with Wine(tmp_path_factory.mktemp("wine")) as running:
        yield running


class Windows:
    """Runs our three commands, or `python`, on Windows."""

    def __init__(self, wine):
        self.folder = wine.user_folder
        self._wine = wine
        self._devices = []

    def words(self, program, *arguments):
        wine = self._wine
        path = wine.python if program == "python" else wine.site / f"bin/{program}.exe"
        settings = [f"{name}={value}" for name, value in wine.env.items()]
        return ["env", "-i", *settings, "wine", str(path), *map(str, arguments)]

    def run(self, *words, stdin=""):
        return subprocess.run(
            self.words(*words), input=stdin, capture_output=True, encoding="utf-8", timeout=300
        )

    def start_console(self, screen, *words):
        # Wine sets these modes only at its first read, which a key may precede.
        modes = termios.tcgetattr(screen.slave)
        modes[0] &= ~termios.ICRNL
        modes[3] &= ~(termios.ICANON | termios.ECHO)
        termios.tcsetattr(screen.slave, termios.TCSANOW, modes)
        return screen.start_console(*self.words(*words))

    def plug(self, screen, name):
        """Put a screen on a COM port."""
        tty.setraw(screen.slave)
        device = self._wine.prefix / "dosdevices" / name.lower()
        device.unlink(missing_ok=True)
        os.symlink(screen.port, device)
        self._devices.append(device)
        return screen

    def saves(self):
        return sorted(self.folder.glob("games/*.game"))

    def clean(self):
        for device in self._devices:
            device.unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)


@pytest.fixture
def windows(wine):
    system = Windows(wine)
    system.clean()
    yield system
    system.clean()
