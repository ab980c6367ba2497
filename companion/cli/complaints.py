"""Refusals and warnings, on standard error. They quote what the user gave, so each is made safe to show."""

import sys
from collections.abc import Iterable

from companion.printable import printable, without_passwords


def complain(cause: object) -> int:
    """Returns the exit status for bad input."""
    print(f"companion: {printable(without_passwords(str(cause)))}", file=sys.stderr)
    return 2


def warn(file: object, warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(printable(f"{file}: warning: {warning}"), file=sys.stderr)
