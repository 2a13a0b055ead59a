"""The errors that a user can cause."""


class DataError(ValueError):
    """Bad input. The message names the cause and what to do, for someone who cannot program."""
