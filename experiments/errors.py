"""The warning that a command gives in place of an error, so that its figures are not lost."""


class NotSavedWarning(UserWarning):
    """A result was played, and could not be saved where it was meant to be."""
