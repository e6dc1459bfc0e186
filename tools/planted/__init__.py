"""Bugs that we plant in our own library, to show which cases catch them."""
