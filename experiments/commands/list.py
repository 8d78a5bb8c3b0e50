"""`list`."""

from experiments.results.catalog import Catalog


def list() -> Catalog:
    """The bundled scenarios, maps, units and players."""
    return Catalog()
