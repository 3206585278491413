"""The ``linalg-bridge`` command."""

import argparse
import io
import sys

from .. import flags
from .doctor import doctor
from .explain import explain
from .run import run


def main() -> int:
    parser = argparse.ArgumentParser(prog="linalg-bridge")
    commands = parser.add_subparsers(dest="command", required=True)

    checking = commands.add_parser("doctor", help="probe every back end and print the status")
    checking.add_argument("--json", action="store_true", help="print the status record")
    checking.add_argument(
        "--check", action="store_true", help="run every operation on every back end against NumPy"
    )

    explaining = commands.add_parser("explain", help="explain the failures in a log or a notebook")
    explaining.add_argument("file", nargs="?", metavar="FILE", help="standard input if left out")
    explaining.add_argument("--json", action="store_true", help="print a list of explanations")

    running = commands.add_parser(
        "run",
        help="run a script routed",
        usage="linalg-bridge run [MODE] [FLAGS] SCRIPT [ARGS]",
        epilog=flags.describe(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )

    words = sys.argv[1:]
    # The script's own arguments must not meet our parser.
    if words[:1] == ["run"] and words[1:2] not in (["-h"], ["--help"]):
        try:
            chosen, command = flags.parse_leading(words[1:])
            if not command:
                raise ValueError("Name a script to run.")
        except ValueError as error:
            running.error(f"{error}\n{flags.describe()}")
        return run(chosen, command)
    arguments = parser.parse_args(words)
    # A redirected output may have a code page that cannot spell every path.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments.command == "explain":
        return explain(arguments.file, as_json=arguments.json)
    return doctor(as_json=arguments.json, check=arguments.check)
