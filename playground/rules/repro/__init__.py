"""A small body for a bug report, with nothing private in it."""
