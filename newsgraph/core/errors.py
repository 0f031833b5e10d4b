"""Errors that a user can act on. Their messages name the cause and the remedy."""


class NewsgraphError(Exception):
    """Shown as one line, without a traceback."""


class NotFound(NewsgraphError, LookupError):
    """No entity, article, origin or database goes by that name."""


class BadInput(NewsgraphError, ValueError):
    """A row, a file or an option that cannot be used as it is."""
