"""The tests run the checked build. Those that start a process choose their own."""

import os

os.environ["OGRESIM_CHECKED"] = "1"
