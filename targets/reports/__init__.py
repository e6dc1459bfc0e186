"""A validation as people and programs read it: terminal, JSON, JUnit XML and HTML."""
