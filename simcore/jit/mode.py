"""Which build this process runs. It is read once, from the environment."""

import os


def _is_set(*names: str) -> bool:
    return any(os.environ.get(name, "") not in ("", "0") for name in names)


# Checks every index, and that no policy writes to the position.
CHECKED = _is_set("OGRESIM_CHECKED", "NUMBA_BOUNDSCHECK")

# Runs kernels as plain Python, for a debugger.
INTERPRETED = _is_set("NUMBA_DISABLE_JIT")
