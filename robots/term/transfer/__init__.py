"""File transfers to and from the peer: typed text, XMODEM, and the protocols of other programs."""

PROTOCOLS = {"xmodem": "XMODEM", "ymodem": "YMODEM", "zmodem": "ZMODEM", "kermit": "Kermit"}
