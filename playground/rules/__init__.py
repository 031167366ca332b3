"""Lint: what a provider will refuse in a raw body, and how to mend it."""
