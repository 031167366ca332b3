"""Every failure that is the user's to mend.

PlaygroundError
├── InputError     a body, a file or a typed value cannot be used
├── NetworkError   a server could not be reached, or refused
└── StorageError   the data folder cannot be read or written
"""


class PlaygroundError(Exception):
    """The message says what went wrong and where."""


class InputError(PlaygroundError):
    pass


class NetworkError(PlaygroundError):
    pass


class StorageError(PlaygroundError):
    pass
