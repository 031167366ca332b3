"""Logic that every dialect needs."""
