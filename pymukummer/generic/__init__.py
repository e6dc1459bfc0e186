"""Any curve of genus 1, 2 or 3 over a prime field, after Avanzi. It is not constant-time.

>>> curve = Curve.random(genus=2, bits=128)
>>> P, Q = curve.random_point(), curve.random_point()
>>> 3 * (P + Q) - 3 * Q == P.multiply(3, coordinates="projective", recoding="naf")
True
"""

from .curve import Curve, Point
from .montgomery import MontgomeryField

__all__ = ["Curve", "MontgomeryField", "Point"]
