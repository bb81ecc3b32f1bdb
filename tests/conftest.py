"""The fixtures that all tests share: `platform` and `data`. docs/testing.md describes them."""

import fcntl
import itertools
import os
import tarfile
from collections import Counter
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness.platforms import selected_platforms  # noqa: E402

MARKERS = (
    "platforms(*names): run on these platforms only; a name may carry a precision, as in 'CUDA:single'",
    "all_precisions: run in every precision on OpenCL too",
    "one_precision: precision is beside the point, so run only the first one selected for each platform",
    "alone: takes the whole GPU, so it skips under pytest-xdist",
    "slow: takes minutes, so it skips unless `-m` names it",
)


def pytest_configure(config):
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)


def pytest_generate_tests(metafunc):
    if "platform" not in metafunc.fixturenames:
        return
    platforms = selected_platforms(all_precisions=bool(metafunc.definition.get_closest_marker("all_precisions")))
    if only := metafunc.definition.get_closest_marker("platforms"):
        platforms = [platform for platform in platforms if platform.is_among(only.args)]
    if metafunc.definition.get_closest_marker("one_precision"):
        platforms = [next(same) for _, same in itertools.groupby(platforms, key=lambda platform: platform.name)]
    left_out = pytest.param(None, id="none", marks=pytest.mark.skip(reason="for a platform that was not selected"))
    chosen = [pytest.param(platform, id=platform.id) for platform in platforms]
    metafunc.parametrize("platform", chosen or [left_out], indirect=True)


def pytest_runtest_setup(item):
    if item.get_closest_marker("alone") and "PYTEST_XDIST_WORKER" in os.environ:
        pytest.skip("takes the whole GPU: run it with `pytest -m alone`")
    if item.get_closest_marker("slow") and "slow" not in item.config.option.markexpr:
        pytest.skip("takes minutes: run it with `pytest -m slow`")


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count:5} skipped: {reason.removeprefix('Skipped: ')}")


@pytest.fixture
def platform(request):
    """Each selected platform in turn, as a harness.platforms.Platform."""
    if reason := request.param.why_absent():
        pytest.skip(reason)
    return request.param


@pytest.fixture(scope="session")
def data():
    """The folder with cases.json and the published potential files."""
    folder = os.environ.get("OPENMM_MATERIALS_DATA")
    if not folder:
        pytest.skip("needs the published potential files: set OPENMM_MATERIALS_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def wild(data, tmp_path_factory):
    """The contents of wild.tar.xz, unpacked once for all workers unless the data folder has them already."""
    if (data / "wild").is_dir():
        return data / "wild"
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    with open(shared / "wild.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "wild").is_dir():
            with tarfile.open(data / "wild.tar.xz") as archive:
                archive.extractall(shared, filter="data")
    return shared / "wild"
