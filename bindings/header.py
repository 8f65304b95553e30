"""The declarations of surgsdk.h, to write bindings from and to hold them against."""

import re
from pathlib import Path

HEADER = Path(__file__).resolve().parents[1] / "csrc/include/surgsdk.h"
TEXT = re.sub(r"/\*.*?\*/", "", HEADER.read_text(), flags=re.DOTALL)


def declaration(text: str) -> tuple[str, str]:
    """`const float* low` as ("const float*", "low")."""
    kind, name = " ".join(text.split()).rsplit(" ", 1)
    return kind, name


def functions(text: str, prefix: str) -> dict[str, tuple[str, list[tuple[str, str]]]]:
    """{name: (result, [(type, name) of each parameter])}."""
    found = re.findall(rf"^{prefix}([\w* ]+) (surgsdk_\w+)\(([^)]*)\)", text, re.MULTILINE)
    return {
        name: (result, [declaration(part) for part in parameters.split(",") if part not in ("", "void")])
        for result, name, parameters in found
    }


FUNCTIONS = functions(TEXT, "SURGSDK_API ")
STRUCTS = {
    name: [declaration(field) for field in body.split(";")[:-1]]
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", TEXT, re.DOTALL)
}
CONSTANTS = {name: int(value) for name, value in re.findall(r"(SURGSDK_\w+)(?: = | \(?)(-?\d+)", TEXT)}

assert len(FUNCTIONS) == TEXT.count("\nSURGSDK_API ") > 0, "a function of the header was not understood"
