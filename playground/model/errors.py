"""The failures that the user can fix.

PlaygroundError
├── InputError     a body, a file or a typed value cannot be used
├── NetworkError   a server could not be reached, or refused
└── StorageError   the data folder cannot be read or written
"""


class PlaygroundError(Exception):
    """A failure that the user can fix. The message says what went wrong and where."""


class InputError(PlaygroundError):
    """A body, a file or a typed value cannot be used."""


class NetworkError(PlaygroundError):
    """A server could not be reached, or refused."""


class StorageError(PlaygroundError):
    """The data folder cannot be read or written."""
