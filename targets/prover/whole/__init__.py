"""Proofs that our public functions equal the model, with proved routines taken as contracts."""
