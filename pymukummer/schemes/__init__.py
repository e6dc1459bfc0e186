"""One record for each scheme: μKummer, and its successor qDSA."""

from .mukummer import MUKUMMER
from .qdsa.scheme import QDSA
from .record import Forgery, Scheme

SCHEMES = MUKUMMER, QDSA

__all__ = ["MUKUMMER", "QDSA", "SCHEMES", "Forgery", "Scheme"]
