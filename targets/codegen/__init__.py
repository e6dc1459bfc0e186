"""The C library's generated tables. `python -m pymukummer.targets.codegen` rewrites them."""
