"""Reading recordings in the formats that people have, and writing the native one."""

from surgsdk.formats.native import write_csv
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.reader import examine, read

__all__ = ["ReadOptions", "examine", "read", "write_csv"]
