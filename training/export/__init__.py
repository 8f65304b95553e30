"""Exports a model's network to ONNX or TFLite, for runtimes other than ours. It does not need PyTorch."""

import sys
from importlib.util import find_spec
from pathlib import Path

from surgsdk.errors import Error, needs_extra
from surgsdk.model.layers import Network
from surgsdk.output.replacing import PathLike, replacing

from .graph import Graph
from .lowering import Sizes, lower
from .masks import graph_inputs

__all__ = ["export", "graph_inputs"]


def export(network: Network, path: PathLike, *, int8: bool = False, dropout: bool = True) -> None:
    """Writes the network in the format that the path's suffix names."""
    contents = lower(network, _graph_for(path, int8), Sizes() if dropout else Sizes(passes=0))
    with replacing(path, "wb") as file:
        file.write(contents)


def _graph_for(path: PathLike, int8: bool) -> Graph:
    with needs_extra("export"):
        match Path(path).suffix.lower():
            case ".onnx":
                from .onnx_graph import OnnxGraph

                return OnnxGraph(int8)
            case ".tflite":
                if sys.version_info >= (3, 15) and not find_spec("ai_edge_litert"):
                    raise Error(
                        "Writing TFLite needs ai-edge-litert, which has no build for Python 3.15 yet. "
                        "Use Python 3.14, or export to .onnx."
                    )
                from .tflite_graph import TfliteGraph

                return TfliteGraph(int8)
    raise Error("the name must end in .onnx or .tflite, which chooses the format.", path)
