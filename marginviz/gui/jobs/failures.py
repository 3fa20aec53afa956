"""What to tell the user when background work fails."""

import logging

from marginviz.learn.errors import InputError


def record_failure(error: Exception) -> str:
    """Log an unexpected error with its traceback, and return its kind and message."""
    logging.getLogger(__name__).error("Background work failed", exc_info=error)
    return f"{type(error).__name__}: {error}"


def explain_failure(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"That failed unexpectedly ({record_failure(error)}). Try other settings."
