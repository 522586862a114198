"""Bytes meant for a described terminal -> the frame that it would show."""
