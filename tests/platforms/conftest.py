import json
import shutil

import pytest

from platforms import motions, unity
from platforms.tools import HERE, MODEL, need, packer, run, sdk


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copy(MODEL, folder)
    for engine in motions.ENGINES:
        for index in range(motions.CUTS):
            motions.frames(motions.cut(index), engine).tofile(folder / f"{engine}-{index}.frames")
    motions.frames(motions.cut(0, rate=1000), "unity").tofile(folder / "unity-0-fast.frames")
    return folder


@pytest.fixture(scope="session")
def checks_program(tmp_path_factory):
    need("mcs", "mono")
    folder = tmp_path_factory.mktemp("csharp")
    references = unity.compile_package(unity.MCS, folder)
    sources = (HERE / "csharp/checks").glob("*.cs")
    run(*unity.MCS, "-unsafe", f"-out:{folder}/Checks.exe", *references, *sources)
    return folder / "Checks.exe"


@pytest.fixture
def csharp(checks_program, inputs, tmp_path):
    """Calls a method of the C# checks under Mono, in a German locale, with the real library."""

    def call(method, *arguments, libraries=None):
        search = {
            "LD_LIBRARY_PATH": str(libraries or sdk(packer.HOST) / "lib"),
            "SURGSDK_INPUTS": str(inputs),
        }
        return json.loads(run("mono", checks_program, method, *arguments, cwd=tmp_path, **search))

    return call


def pytest_itemcollected(item):
    """Called for this folder's tests alone, which compile and emulate."""
    item.add_marker("slow")
