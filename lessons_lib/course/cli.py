"""The `lessons` command line."""

import argparse
import sys
from pathlib import Path

from .catalogue import DEFAULT_FOLDER, PATTERN, CourseError, find


def _open(arguments: argparse.Namespace, options: list[str]) -> None:
    from .lab import open_lab

    open_lab(arguments.folder, options)


def _refresh(arguments: argparse.Namespace, options: list[str]) -> None:
    from .saving import refresh

    own = sorted(DEFAULT_FOLDER.glob(PATTERN)) or sorted(Path().glob(PATTERN))
    if not (own or arguments.lessons):
        raise CourseError(f"There are no lessons here or in ./{DEFAULT_FOLDER}. Name a notebook.")
    failures = []
    for path in [find(name, own) for name in arguments.lessons] or own:
        try:
            refresh(path)
            print(f"Refreshed {path}", flush=True)
        except (CourseError, OSError) as error:
            failures.append(str(error))
    if failures:
        raise CourseError("\n".join(failures))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lessons", description="A course on regularisation. Alone, short for `lessons open`."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "open",
        usage="lessons open [DIR] [JupyterLab options]",
        help="copy any missing lessons into a folder and open it in JupyterLab",
    )
    command.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, default=DEFAULT_FOLDER, help="./notebooks"
    )
    command.set_defaults(run=_open, takes_options=True)

    command = commands.add_parser("refresh", help="run lessons and save their outputs")
    command.add_argument(
        "lessons", metavar="LESSON", nargs="*", help="a number or a path; all of them if none"
    )
    command.set_defaults(run=_refresh, takes_options=False)
    return parser


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        argv = ["open", *argv]
    # Everything from the first option on is the server's, so that `--port 8890` names no DIR.
    options = [i for i, word in enumerate(argv) if word[:1] == "-" and word not in ("-h", "--help")]
    cut = options[0] if options else len(argv)
    parser = _parser()
    arguments = parser.parse_args(argv[:cut])
    if argv[cut:] and not arguments.takes_options:
        parser.error(f"unrecognised arguments: {' '.join(argv[cut:])}")
    try:
        arguments.run(arguments, argv[cut:])
    except (CourseError, OSError) as error:
        sys.exit(f"lessons: {error}")
