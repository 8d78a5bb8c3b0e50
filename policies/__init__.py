"""The players. Only the names in `__all__` are kept stable between releases."""

from simcore.compiled import cache

cache.trust(__name__)

from policies.catalog import DEFAULT, describe  # noqa: E402

__all__ = ["DEFAULT", "describe"]
