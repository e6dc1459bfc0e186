"""Why a device failed: its failures, grouped by cause into findings."""
