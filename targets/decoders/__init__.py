"""From an instruction's bytes to its name and operands."""
