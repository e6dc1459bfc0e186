"""A user's Verilog modules as a device, in Icarus or Verilator. See docs/reference/devices.md."""
