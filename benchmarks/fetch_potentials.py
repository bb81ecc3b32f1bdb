"""Downloads the workloads' potentials from LAMMPS's and NIST's repositories. They belong to their authors."""

import argparse
import csv
import hashlib
import os
import sys
import urllib.request
from pathlib import Path

HERE = Path(__file__).parent
FOLDER = Path(os.environ.get("OPENMM_MATERIALS_DATA") or HERE, "potentials")


def fetch(path: Path, sha256: str, url: str) -> None:
    if path.exists():
        if hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
            raise OSError(f"{path} is not the published file; move it away")
        return
    with urllib.request.urlopen(url, timeout=30) as response:
        content = response.read()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise OSError("the download has the wrong checksum")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, default=HERE / "potentials.csv", help="names, checksums and addresses")
    failures = 0
    for source in csv.DictReader(parser.parse_args().sources.read_text(encoding="utf-8").splitlines()):
        try:
            fetch(FOLDER / source["name"], source["sha256"], source["url"])
            print(FOLDER / source["name"])
        except OSError as error:
            failures += 1
            print(f"Could not get {source['name']} from {source['url']}: {error}", file=sys.stderr)
    if failures:
        print(f"You can also save the missing files in {FOLDER} yourself, under those names.", file=sys.stderr)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
