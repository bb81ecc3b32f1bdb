"""The arguments that name a potential."""

import argparse

from openmm import OpenMMException

from .. import EAMPotential, MEAMPotential
from ..element_force import Potential


def add_potential_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a potential file, or several funcfl files to mix")
    parser.add_argument("--meam", metavar="LIBRARY", help="a MEAM library; FILE is then its parameter file, if any")
    parser.add_argument(
        "--names",
        nargs="+",
        metavar="NAME",
        help="element names to use in place of the file's; for MEAM, the entries to take, in order",
    )
    parser.add_argument("--builtin", nargs="+", metavar="METAL", help="built-in metals, in place of a file")


def load_potential(args: argparse.Namespace) -> Potential:
    if args.builtin and not (args.files or args.names or args.meam):
        return EAMPotential.zhou2004(args.builtin)
    if args.meam and not args.builtin and len(args.files) <= 1:
        return MEAMPotential.read(args.meam, next(iter(args.files), None), args.names)
    if args.files and not (args.builtin or args.meam):
        return EAMPotential.read(*args.files, elements=args.names)
    raise OpenMMException(
        "Give either a potential file, or --meam with a library and its parameter file, or --builtin with the names of "
        "metals."
    )
