"""Byte channels to terminals: the console, ports and sockets."""
