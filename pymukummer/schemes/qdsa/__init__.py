"""qDSA: its formulas, and the signatures and key exchange that are built from them."""
