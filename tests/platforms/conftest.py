import json
import shutil
import sys
from pathlib import Path

import pytest

from platforms import motions, unity
from platforms.tools import HERE, INCISION, MODEL, ROOT, building, need, packer, run, sdk


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copy(MODEL, folder)
    shutil.copy(INCISION, folder)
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


@pytest.fixture(scope="session")
def web_project(tmp_path_factory):
    """The scripts of web/, in a project that has installed the npm package as a user would."""
    need("node", "npm", "cmake", "ninja", "python-zig")
    project = Path(shutil.copytree(HERE / "web", tmp_path_factory.mktemp("web"), dirs_exist_ok=True))
    with building("web"):
        archive = run(sys.executable, ROOT / "bindings/pack_web.py", "--output", project).splitlines()[-1]
    (project / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--offline", "--no-audit", archive, cwd=project)
    for tool in ("iwer", "puppeteer-core", "@types"):
        (project / "node_modules" / tool).symlink_to(ROOT / "bindings/web/node_modules" / tool)
    return project
