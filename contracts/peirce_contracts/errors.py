"""Errors that a caller can act on. Each message names the cause."""


class PeirceError(Exception):
    """An operation failed. The command line exits with 1."""


class UsageError(PeirceError, ValueError):
    """The input is wrong or unusable. The command line exits with 2."""


class NotFoundError(UsageError):
    """No run, source or edge has this id."""


class UnavailableError(PeirceError):
    """A server could not be reached in time. Trying again later may work."""


class IntegrityError(PeirceError):
    """A log or a bundle is not as it was written."""


class NewerFormatError(PeirceError):
    """The data was written by a later version of Peirce."""
