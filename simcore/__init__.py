"""Scenarios, maps and units, and the compiled rules of Ogre/G.E.V.

Only the names in `__all__` are kept stable between releases.
"""

from simcore.messages.errors import IllegalOrderError, InputError

__all__ = ["IllegalOrderError", "InputError"]
