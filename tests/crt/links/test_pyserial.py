"""What windows.py relies on inside pyserial's Windows back end.

Only Windows can import either module, so these tests read their source, on any system.
"""

import ast
import re
from pathlib import Path

import serial

from robots.crt import links

PRIVATE_NAMES = {"_port_handle", "_reconfigure_port"}


def functions(package, file_name):
    """The source of each function and method in a module, by its name."""
    tree = ast.parse(Path(package.__file__).with_name(file_name).read_text("utf-8"))
    found = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return {node.name: ast.unparse(node) for node in found}


def test_pyserial_opens_the_handle_and_then_configures_it_in_one_method():
    methods = functions(serial, "serialwin32.py")
    opening = methods["open"]
    has_handle = opening.index("self._port_handle = win32.CreateFile(")
    assert has_handle < opening.index("self._reconfigure_port()")
    assert methods["_reconfigure_port"].startswith("def _reconfigure_port(self):")
    assert [name for name in methods if "SetCommState(" in methods[name]] == ["_reconfigure_port"]


def test_pyserial_puts_the_windows_error_in_its_messages():
    methods = functions(serial, "serialwin32.py")
    for name in ("open", "read"):
        assert re.search(r"SerialException\(.*\{!r\}.*ctypes\.WinError\(\)", methods[name])


def test_one_function_holds_every_private_name_that_we_use():
    ours = functions(links, "windows.py")["_restoring_serial_class"]
    assert set(re.findall(r"\.(_\w+)", ours)) == PRIVATE_NAMES
    whole = "".join(path.read_text("utf-8") for path in Path(links.__file__).parent.glob("*.py"))
    for name in PRIVATE_NAMES:
        assert whole.count(name) == ours.count(name)
