"""The arguments that name a potential."""

import argparse

from openmm import OpenMMException

from .. import EAMPotential


def add_potential_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a potential file, or several funcfl files to mix")
    parser.add_argument("--names", nargs="+", metavar="NAME", help="element names to use in place of the file's")
    parser.add_argument("--builtin", nargs="+", metavar="METAL", help="built-in metals, in place of a file")


def load_potential(args: argparse.Namespace) -> EAMPotential:
    if args.builtin and not (args.files or args.names):
        return EAMPotential.zhou2004(args.builtin)
    if args.files and not args.builtin:
        return EAMPotential.read(*args.files, elements=args.names)
    raise OpenMMException("Give either a potential file or --builtin with the names of metals.")
