"""Formats that are not read, each with the way to one that is; and files that a library cannot read."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from surgsdk.errors import Error

_TABLE = "a table with the columns time, pos_x, pos_y and pos_z"
_BY_START = {
    b"MATLAB ": f"is a MATLAB file. In MATLAB, export {_TABLE} with writetable(T, 'trial.csv').",
    b"XDF:": f"is an XDF file, from Lab Streaming Layer. Load it with pyxdf.load_xdf, and export {_TABLE} as CSV.",
    b"HIERARCHY": "is a BVH skeleton. Export its joints' world positions as CSV, as bvh2csv from bvhtoolbox does, "
    "or export the take as C3D or TRC.",
    b"Kaydara FBX": "is an FBX scene. Export the take as CSV, C3D or TRC from the program that recorded it.",
    b"\x89HDF": f"is an HDF5 file. Load it with h5py, and export {_TABLE} as CSV.",
    b"\x93NUMPY": "is a NumPy array. Give numpy.load's result to surgsdk.read, or export it with numpy.savetxt.",
    b"ARROW1": "is an Arrow or Feather file. Export it as Parquet or CSV.",
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Excel file, or a Qualisys .qtm. Save it as .xlsx or CSV "
    "or, from QTM, export it as TSV or C3D.",
}
_STARTS = tuple(_BY_START)
SLICER_BUNDLE = (
    "is a 3D Slicer bundle (.mrb). Open it in Slicer with SlicerIGSIO, and save the sequence as .mha."
)


def refuse_others(start: bytes) -> None:
    if start.startswith(_STARTS):
        raise Error(next(text for magic, text in _BY_START.items() if start.startswith(magic)))


@contextmanager
def read_by_library(kind: str, remedy: str = "It may be damaged: export it again.") -> Iterator[None]:
    """These libraries have no one exception for a damaged file, and warn of things that hold no poses."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Error:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        if isinstance(error, MemoryError):
            cause = "it gives a size that does not fit in memory"
        raise Error(f"cannot be read as {kind}: {cause}. {remedy}") from error
