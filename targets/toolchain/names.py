"""A symbol's name as its author wrote it, whatever the language."""

import re

# C++ (gcc, clang, armclang and IAR all follow the Itanium ABI) and Rust's older scheme.
_ITANIUM = re.compile(r"_Z(?:N[KVRO]*|L)?(?:St)?(?=L?\d)")
_ITANIUM_NOISE = re.compile(r"L(?=\d)|B5cxx11|I(?:L[a-z]n?\d+E|[a-z])+E")  # static; tag; template
_RUST_HASH = re.compile(r"h[0-9a-f]{16}")
# Rust's newer scheme: namespaces, and then the crate. Any name may have a disambiguator.
_RUST_V0 = re.compile(r"_R(?:N[a-zA-Z])+C")
_RUST_V0_NOISE = re.compile(r"s[0-9a-zA-Z]*?_(?=\d)")
_LENGTH = re.compile(r"[1-9][0-9]{0,3}")


def demangled(symbol: str) -> str:
    """A mangled name as a path with no types, such as kummer::field::fe_mul. Others are kept."""
    for scheme, noise in (_ITANIUM, _ITANIUM_NOISE), (_RUST_V0, _RUST_V0_NOISE):
        if start := scheme.match(symbol):
            # Past the names come a C++ function's types, or the crate that holds a Rust one.
            depth = symbol[: start.end()].count("N")
            most = depth + 1 if scheme is _RUST_V0 else len(symbol) if depth else 1
            return "::".join(_path(symbol[start.end() :], noise)[:most]) or symbol
    return symbol


def _path(rest: str, noise: re.Pattern[str]) -> list[str]:
    """The names at the start, each of which has its length before it."""
    names = []
    while found := noise.match(rest) or _LENGTH.match(rest):
        size = int(found[0]) if found.re is _LENGTH else 0
        name, rest = rest[found.end() :][:size], rest[found.end() + size :]
        if name and not _RUST_HASH.fullmatch(name):
            names.append(name)
    return names


def words(symbol: str) -> str:
    """The name in lower case, with one underscore between words, whatever joined them before."""
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", demangled(symbol))
    return re.sub(r"[_.:]+", "_", name).lower().removesuffix("_asm")
