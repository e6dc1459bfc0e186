"""Programs for maintainers, which are not installed. Run one as `python -m tools.FOLDER.NAME`."""
