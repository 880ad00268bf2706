"""The exceptions that users are meant to see."""


class TlinkerError(Exception):
    """A problem with the user's files or settings. The message names the place, the cause and the fix."""


class DocumentError(TlinkerError):
    """One document cannot be read or written; the others in its folder still can."""


class StorageError(DocumentError):
    """A file cannot be written, and nor could the next, as on a full disk."""
