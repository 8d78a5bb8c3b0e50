"""Quotes the commands that are printed for the user to paste."""

import shlex
import sys
from collections.abc import Iterable

import mslex


def quote(word: object) -> str:
    """One word, as cmd.exe takes it on Windows and a POSIX shell does elsewhere."""
    return mslex.quote(str(word)) if sys.platform == "win32" else shlex.quote(str(word))


def join(words: Iterable[object]) -> str:
    """A command line."""
    return " ".join(map(quote, words))
