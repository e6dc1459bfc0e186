"""What the maps of ELFs and of Verilog share: reading their tables, and how values are stored."""
