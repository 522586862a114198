"""File transfers to and from the peer: typing a text file, and XMODEM."""
