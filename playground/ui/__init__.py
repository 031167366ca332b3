"""Widgets and session state. With `pages/`, the only code that draws."""
