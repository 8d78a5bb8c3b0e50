"""Reads a whole number as people write one."""

import re

import typer

from simcore.messages.errors import quoted

# Groups of three digits, parted by one kind of mark: a comma, a point, an apostrophe or a space.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?P<mark>[,.'\s])\d{3}(?:(?P=mark)\d{3})*")


def parse_whole_number(value: str | int) -> int:
    """The number in `1000`, `1,000` or `1 000`. `1.000` is refused, since it could mean 1."""
    text = str(value).strip()  # typer passes an option's default through here too
    if grouped := _GROUPED.fullmatch(text):
        digits = text.replace(grouped["mark"], "")
        if text.count(".") == 1:
            units = text.partition(".")[0]
            raise typer.BadParameter(
                f"{text} could mean {digits} or about {units}; write it without the point"
            )
        text = digits
    try:
        return int(text)
    except ValueError:
        cause = f"should be a whole number, as in 1000 or 1,000, not {quoted(value)}"
        raise typer.BadParameter(cause) from None
