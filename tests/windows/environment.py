"""Windows' own Python under Wine, built once in the user's cache and shared by every checkout."""

import configparser
import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

ROOT = Path(__file__).parents[2]
PYTHON_VERSION = "3.11"  # the oldest that we support
# Without wine64-preloader, Linux sometimes puts the heap at an address that Wine needs. About one
# process in 5,000 then exits with status 1 before it starts.
_WINE = "Debian's wine, wine64 and wine64-preloader"
TOOLS = {
    "wine": _WINE,
    "wineserver": _WINE,
    "micromamba": "micromamba, which fetches conda-forge's Windows Python",
}


def missing_tools():
    return sorted({package for tool, package in TOOLS.items() if not shutil.which(tool)})


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def requirements():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    # pip judges markers by the host, so what blessed needs on Windows alone is named here.
    return [*setup["options"]["install_requires"].strip().splitlines(), "ansicon", "pip"]


class Wine:
    """A running Wine with the checkout installed in it. Use it in a `with` block."""

    def __init__(self, scratch):
        self._scratch = scratch
        self._cache = platformdirs.user_cache_path("cpm-robots") / "windows"
        self._cleanup = contextlib.ExitStack()
        self.prefix = self._cache / "prefix"
        self.python = self._cache / "python" / "python.exe"
        self.site = scratch / "site"
        # Nothing else is passed on: Windows has no TERM, and no window may open.
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(scratch),
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all,err+virtual",  # so that a failure to start gives its cause
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "PYTHONPATH": windows_path(self.site),
        }

    def __enter__(self):
        self._cache.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as cleanup:
            # One run at a time, since each ends the server of the prefix.
            fcntl.flock(cleanup.enter_context(open(self._cache / "lock", "w")), fcntl.LOCK_EX)
            self._build_python()
            self.prefix.mkdir(exist_ok=True)
            self._end_server()  # in case a run was killed
            cleanup.callback(self._end_server)
            self._quietly("wineserver", "--persistent")
            self._quietly("wine", "wineboot")
            self._quietly("wine", "winecfg", "-v", "win10")
            self._install_checkout()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def _quietly(self, *words, check=True):
        # Wine's services outlive the command, and would keep a pipe open.
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(words, env=self.env, check=check, timeout=600, **nowhere)

    def _end_server(self):
        self._quietly("wineserver", "--kill", check=False)
        self._quietly("wineserver", "--wait")

    def _build_python(self):
        folder, stamp = self.python.parent, self._cache / "built"
        recipe = "\n".join([PYTHON_VERSION, *requirements()])
        if stamp.exists() and stamp.read_text() == recipe:
            return
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", folder]
        create += ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*create, f"python={PYTHON_VERSION}"], check=True)
        # micromamba lays pure packages out for the host, and to Wine this `lib` would hide `Lib`.
        shutil.rmtree(folder / "lib", ignore_errors=True)
        wheels = "--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:"
        _pip("install", "--target", folder / "Lib/site-packages", *wheels, *requirements())
        stamp.write_text(recipe)

    def _install_checkout(self):
        """Windows' pip installs our wheel, and so makes the three commands' .exe files."""
        source = self._scratch / "source"
        unwanted = shutil.ignore_patterns(".*", "*.egg-info", "build", "tests", "__pycache__")
        shutil.copytree(ROOT, source, ignore=unwanted)
        _pip("wheel", "--no-deps", "--wheel-dir", self._scratch, source)
        wheel = windows_path(next(self._scratch.glob("*.whl")))
        install = "-m", "pip", "install", "--no-index", "--no-deps", "--disable-pip-version-check"
        words = "wine", self.python, *install, "--target", windows_path(self.site), wheel
        result = subprocess.run(words, env=self.env, input="", capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    @property
    def user_folder(self):
        """Where the game keeps the user's files."""
        (local,) = self.prefix.glob("drive_c/users/*/AppData/Local")
        return local / "cpm-robots"


def _pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *words], check=True)


if __name__ == "__main__" and (needed := missing_tools()):
    sys.exit(f"The Windows tests cannot run. Install {' and '.join(needed)}.")
