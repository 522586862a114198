"""Where the user's files are."""

from pathlib import Path

import platformdirs

_APP = "cpm-robots"


def settings_file() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "settings.toml"


def options_file() -> Path:
    """The games' options have a file of their own, so that damage to it need not stop a game."""
    return settings_file().with_name("options.json")


def terminals_folder() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "terminals"


def data_folder() -> Path:
    return platformdirs.user_data_path(_APP, appauthor=False)


def server_pid_file() -> Path:
    return data_folder() / "serve.pid"


def edit_lock_file() -> Path:
    return settings_file().with_suffix(".lock")
