"""Simulated boards behind a serial port, and (in `machine`) bare CPUs that call one function."""

from .serve import Served, serve

__all__ = ["Served", "serve"]
