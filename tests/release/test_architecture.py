"""Dependencies point one way."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest
from samples import ROOT

MAY_INCLUDE = {
    "base": set(),
    "kernels": {"base"},
    "motion": {"base"},
    "nn": {"base", "kernels"},
    "model": {"base", "kernels", "nn", "motion"},
    "score": {"base", "nn", "motion", "model"},
    "api": {"base", "nn", "motion", "model", "score"},
    "include": set(),
}
# Each part of the Python package imports only from the lines below its own.
LAYERS = (
    "__main__",
    "cli",
    "training.evaluation",
    "training.estimator training.finetune training.adaptation training.export",
    "training.train training.demonstrations training.picking",
    "training.assembly training.families",
    "training.costs training.neural training.guards",
    "training.data training.predictions",
    "training.examples training.options training.__init__",
    "reports",
    "proficiency",
    "batch __init__",
    "scoring",
    "sheets simulate",
    "formats",
    "motion",
    "model",
    "output trajectory linking",
    "target",
    "errors",
    "arrays reasons _runtime",
)


def test_the_runtimes_folders_include_only_those_below_them():
    files = [file for file in (ROOT / "csrc").glob("*/**/*") if file.is_file()]
    assert len(files) > 50
    for file in files:
        own = file.relative_to(ROOT / "csrc").parts[0]
        included = set(re.findall(r'#include "(\w+)/', file.read_text()))
        assert included <= {own, *MAY_INCLUDE[own]}, file


def imports(module, source, lazy_too=True):
    """The full names that a module imports. A package's own module is called PACKAGE.__init__."""
    pending = [ast.parse(source)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{start}.{alias.name}" for alias in node.names)
        is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        if lazy_too or not (is_for_types or isinstance(node, ast.FunctionDef)):
            pending += ast.iter_child_nodes(node)


def faults(sources):
    """The upward imports and a circle, if there are any, counting those in functions and for types."""

    def home(name):
        return next((each for each in (name, f"{name}.__init__") if each in sources), None) or home(
            name.rpartition(".")[0]
        )

    def part(module):
        return re.match(r"surgsdk\.((training\.)?\w+)", module)[1]

    graph = {
        module: {home(name) for name in imports(module, source) if name.split(".")[0] == "surgsdk"}
        for module, source in sources.items()
    }
    height = {name: -index for index, layer in enumerate(LAYERS) for name in layer.split()}
    if strays := sorted({part(module) for module in graph} - height.keys()):
        return [f"{name} has no place in LAYERS" for name in strays]
    found = [
        f"upward: {module} imports {used}"
        for module in graph
        for used in graph[module]
        if part(used) != part(module) and height[part(used)] >= height[part(module)]
    ]
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        found.append(f"circle: {' '.join(error.args[1])}")
    return found


@pytest.fixture(scope="module")
def sources():
    """Each module's code, by the name under which it is installed."""
    return {"surgsdk._runtime": ""} | {
        ".".join([package, *file.relative_to(ROOT / folder).with_suffix("").parts]): file.read_text("utf-8")
        for package, folder in (("surgsdk", "surgsdk"), ("surgsdk.training", "training"))
        for file in (ROOT / folder).rglob("*.py")
    }


def test_python_imports_point_down_and_make_no_circle(sources):
    assert len(sources) > 100
    assert faults(sources) == []


@pytest.mark.parametrize(
    ("module", "code", "fault"),
    [
        ("motion.units", "import surgsdk.formats.clock", "upward"),
        ("motion.units", "from ..formats import clock", "upward"),
        ("motion.__init__", "from .. import formats", "upward"),
        ("motion.units", "def late():\n    from surgsdk import Scorer", "upward"),
        ("training.data.dataset", "from ..train import train", "upward"),
        ("formats.clock", "from . import reader", "circle"),
        ("formats.clock", "def late():\n    from .reader import read", "circle"),
    ],
)
def test_a_wrong_import_is_caught(module, code, fault):
    empty = "__init__ motion.__init__ motion.units formats.__init__ formats.clock training.train"
    sources = {f"surgsdk.{name}": "" for name in empty.split()}
    sources["surgsdk.formats.reader"] = "from surgsdk.formats import clock"
    assert faults(sources) == []
    assert [text.split(":")[0] for text in faults(sources | {f"surgsdk.{module}": code})] == [fault]


def test_only_training_needs_torch_and_commands_load_training_only_as_they_run(sources):
    for module, source in sources.items():
        if not module.startswith("surgsdk.training."):
            names = imports(module, source, lazy_too=not module.startswith("surgsdk.cli."))
            assert not [name for name in names if name.startswith(("torch", "surgsdk.training"))], module
