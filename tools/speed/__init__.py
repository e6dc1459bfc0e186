"""Times every public function and command, on a small and a large input, beside its peer."""
