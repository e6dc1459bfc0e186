"""Builds of the C library as its users make them, which the tests and the campaigns share."""
