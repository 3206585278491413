"""Modes and flags, as the magics and the command line take them."""

import argparse
import functools
from collections.abc import Sequence

from .options import MODES, Options, require_mode

_SWITCHES = {
    "--always": "ignore the size thresholds and rank the kernel last",
    "--strict": "raise FallbackError in place of a fallback",
    "--compare": "also run the original, and report its time and the difference",
    "--profile": "add the cell's time by line to the report",
    "--quiet": "show no report",
}
FLAGS = {**_SWITCHES, "--device N": "use GPU number N, as CUDA counts the visible ones"}


def split(line: str) -> list[str]:
    """The words of a magic's line, without its comment."""
    return line.partition("#")[0].split()


def parse(words: Sequence[str]) -> Options:
    """Raises `ValueError`, naming the wrong word."""
    options, rest = parse_leading(words)
    if rest:
        require_mode(rest[0])
        raise ValueError(f"Give one mode, not also {rest[0]!r}.")
    return options


def parse_leading(words: Sequence[str]) -> tuple[Options, list[str]]:
    """A mode and flags at the start, and the words from the first that is neither."""
    chosen = argparse.Namespace()
    rest = _read_flags(words, chosen)
    if rest and rest[0] in MODES:
        chosen.mode = rest[0]
        rest = _read_flags(rest[1:], chosen)
    return Options(**vars(chosen)), rest


def _read_flags(words: Sequence[str], chosen: argparse.Namespace) -> list[str]:
    """Returns the words that follow them."""
    try:
        _, unknown = _parser().parse_known_args(words, chosen)
    except argparse.ArgumentError as error:
        if error.argument_name in _SWITCHES:
            raise ValueError(f"{error.argument_name} takes no value.") from None
        raise ValueError("A device is a number from 0 up, as in --device 0.") from None
    rest: list[str] = vars(chosen).pop("rest")
    # To argparse, "-", "--" and "-1" are no flags.
    for word in unknown + rest[:1]:
        if word.startswith("-"):
            raise ValueError(f"There is no flag {word!r}.")
    return rest


@functools.cache
def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="linalg", add_help=False, allow_abbrev=False, exit_on_error=False
    )
    for switch in _SWITCHES:
        parser.add_argument(switch, action="store_true")
    # `Options` refuses what is no number.
    parser.add_argument("--device", type=lambda word: int(word) if word.isdecimal() else word)
    parser.add_argument("rest", nargs=argparse.REMAINDER)
    return parser


def describe() -> str:
    """The modes and flags, for a usage message."""
    return "\n".join(
        line
        for title, table in (("Modes:", MODES), ("Flags:", FLAGS))
        for line in (title, *(f"  {name:<12}{meaning}" for name, meaning in table.items()))
    )
