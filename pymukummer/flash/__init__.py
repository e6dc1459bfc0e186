"""Firmware files, read as the bytes that they put in a chip's memory, and written again."""
