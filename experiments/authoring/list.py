"""`list`."""

from experiments.authoring.catalog import Catalog


def list() -> Catalog:
    """The bundled scenarios, maps, units and players."""
    return Catalog()
