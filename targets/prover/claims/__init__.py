"""What the prover claims about a function, and how each claim is decided."""
