"""Each way of installing gives working commands outside the checkout."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.screens import need, run

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("way", ["pipx", "wheel", "git"])
@pytest.mark.exhaustive
def test_install(tmp_path, screens, way):
    source, target = tmp_path / "source", tmp_path / "target"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "tests")
    )
    if way == "pipx":
        places = {"PIPX_HOME": "pipx", "PIPX_BIN_DIR": "bin", "PIPX_MAN_DIR": "man"}
        env = {name: str(target / place) for name, place in places.items()}
        run("pipx", "install", ".", cwd=source, env=env, check=True)
        assert (target / "man/man6/cpm-robots.6").exists()
    else:
        if way == "wheel":
            run("pip", "wheel", "--no-deps", source, cwd=tmp_path, check=True)
            package = next(tmp_path.glob("*.whl"))
        else:
            git = need("git"), "-c", "user.name=test", "-c", "user.email=test@example.org"
            for words in (["init"], ["add", "."], ["commit", "-m", "Test"]):
                run(*git, *words, cwd=source, check=True)
            package = f"git+{source.as_uri()}"
        run(sys.executable, "-m", "venv", "--without-pip", target, check=True)
        run("pip", "--python", target / "bin/python", "install", package, check=True)
    shutil.rmtree(source)
    (tmp_path / "config.py").write_text("raise SystemExit('shadowed')")
    assert "adm3a" in run(target / "bin/cpm-robots-config", "list", cwd=tmp_path).stdout
    assert (
        "moves"
        in run(target / "bin/cpm-robots", "solve", "ricochet", "--seed", 1, cwd=tmp_path).stdout
    )
    screens().start_console(target / "bin/cpm-robots", "--no-intro").wait("Round 1")
