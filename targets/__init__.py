"""Building, simulating and checking implementations. Installed as `pymukummer.targets`."""
