"""Reaching a device: the commands that it answers, and the links that carry them."""
