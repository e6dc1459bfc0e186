"""Reasoning about a run of machine code as equations between integers."""
