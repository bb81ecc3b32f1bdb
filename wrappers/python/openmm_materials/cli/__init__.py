"""The openmm-materials command. Each subcommand is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

import openmm

from .. import __version__
from ..platforms import built_plugins

COMMANDS = ("demo", "inspect", "properties", "doctor")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="openmm-materials", description="Metals and ionic materials in OpenMM.")
    version = f"%(prog)s {__version__}, with plugins for {', '.join(built_plugins())}"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = importlib.import_module(f".{name}", __name__)
        description = module.__doc__ or ""
        command = commands.add_parser(name, help=description.partition("\n")[0], description=description)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except (openmm.OpenMMException, OSError) as error:
        print(f"openmm-materials: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
