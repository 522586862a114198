"""Ask for an address in a form, and print it."""

import argparse
import contextlib

from robots import crt


def required(text):
    return None if text else "This is needed."


def positive(number):
    return None if number > 0 else "Numbers start at 1."


FIELDS = [
    crt.Field("Name", check=required),
    crt.Field("Street", check=required),
    crt.Field("Number", check=positive, number=True),
    crt.Field("Town"),
]

parser = argparse.ArgumentParser(description=__doc__)
crt.add_arguments(parser)

with contextlib.suppress(KeyboardInterrupt):
    with crt.open_terminal(parser.parse_args()) as terminal:
        address = terminal.form("Address", FIELDS)
        is_wanted = address and terminal.ask(f"Print the address of {address['Name']}?")
    if is_wanted:
        print("{Name}, {Number} {Street}, {Town}".format_map(address))
