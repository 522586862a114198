import pytest


@pytest.fixture
def term(screens, tmp_path, monkeypatch):
    """Starts cpm-robots-term, in a folder of its own, on a pty that pyte or a VT100 reads."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("PS1", "ready> ")
    monkeypatch.setenv("SHELL", "/bin/sh")

    def start(*words, size=(24, 80), **options):
        screen = screens(*size)
        if options.get("term") == "vt100":
            screen.as_vt100()
        return screen.start_console("cpm-robots-term", *words, **options)

    return start
