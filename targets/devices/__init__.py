"""The kinds of device: a harness behind a link, an ELF, Verilog, software, and files of answers."""
