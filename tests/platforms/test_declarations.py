"""The C# and Cython declarations say what the header says."""

import re

import pytest

from platforms.tools import ROOT, header, need, run

STRUCTS = {
    "surgsdk_pose": "ToolPose",
    "surgsdk_model_options": "ModelOptions",
    "surgsdk_model_info": "ModelInfo",
    "surgsdk_stream_options": "StreamOptions",
    "surgsdk_score_options": "ScoreOptions",
    "surgsdk_result": "ScoreResult",
    "surgsdk_moment": "Moment",
    "surgsdk_attempt": "FoundAttempt",
    "surgsdk_level": "SkillLevel",
    "surgsdk_decision": "PassDecision",
}
# Every one is blittable or a handle: there is no bool, string or delegate to be marshalled.
TYPES = STRUCTS | {
    "void": "Void",
    "int32_t": "Int32",
    "surgsdk_status": "Int32",
    "uint32_t": "UInt32",
    "uint64_t": "UInt64",
    "float": "Single",
    "double": "Double",
    "char*": "IntPtr",
    "surgsdk_model*": "ModelHandle",
    "surgsdk_model**": "ModelHandle&",
    "surgsdk_stream*": "StreamHandle",
    "surgsdk_stream**": "StreamHandle&",
}
PREFIXES = {
    "Axes": "axes",
    "Tier": "tier",
    "Metric": "metric",
    "PassOutcome": "outcome",
    "AttemptState": "attemptstate",
    "TargetMetric": "targetmetric",
}
PXD = (ROOT / "bindings/cython/libsurgsdk.pxd").read_text()


def in_csharp(c_type):
    c_type = c_type.removeprefix("const ")
    return TYPES.get(c_type) or TYPES[c_type[:-1]] + "*"


def plain(name):
    return name.replace("_", "").lower()


@pytest.fixture
def declared(csharp):
    return csharp("Declarations.List")


def test_csharp_imports_every_function_with_the_headers_signature(declared):
    expected = {
        name: (
            in_csharp(result),
            [
                ("IntPtr" if name.endswith("_free") else in_csharp(kind), plain(label))
                for kind, label in given
            ],
        )
        for name, (result, given) in header.FUNCTIONS.items()
    }
    assert expected == {
        found["name"]: (found["result"], [(kind, plain(label)) for kind, label in found["parameters"]])
        for found in declared["functions"]
    }
    assert {found["convention"] for found in declared["functions"]} == {"Cdecl"}


@pytest.mark.parametrize("compiler", ["cc", "aarch64-linux-gnu-gcc", "x86_64-w64-mingw32-gcc-posix"])
def test_csharp_structs_have_the_layout_that_c_compilers_give_them(declared, compiler, tmp_path):
    need(compiler)
    structs = {found["name"]: found for found in declared["structs"]}
    claims = []
    for name, fields in header.STRUCTS.items():
        found = structs[STRUCTS[name]]
        claims.append(f"sizeof({name}) == {found['size']}")
        for (kind, member), (label, found_kind, offset) in zip(
            elements(fields), found["fields"], strict=True
        ):
            assert found_kind == TYPES[kind]
            assert "[" in member or plain(member) == plain(label)
            claims.append(f"offsetof({name}, {member}) == {offset}")
    lines = ["#include <stddef.h>", "#include <surgsdk.h>", *(f'_Static_assert({c}, "{c}");' for c in claims)]
    (tmp_path / "layout.c").write_text("\n".join(lines))
    run(compiler, "-fsyntax-only", "-I", ROOT / "csrc/include", tmp_path / "layout.c")


def elements(fields):
    for kind, name in fields:
        if array := re.fullmatch(r"(\w+)\[(\w+)\]", name):
            count = int(header.CONSTANTS.get(array[2], array[2]))
            yield from ((kind, f"{array[1]}[{index}]") for index in range(count))
        else:
            yield kind, name


def test_csharp_constants_have_the_headers_values(declared):
    found = {
        plain(f"surgsdk{PREFIXES.get(owner, '')}{name}"): value
        for owner, name, value in declared["constants"]
    }
    assert found == {plain(name): value for name, value in header.CONSTANTS.items()}


def test_the_pxd_declares_all_that_the_header_does():
    assert header.functions(PXD, "    ") == header.FUNCTIONS
    assert set(re.findall(r"^ +(SURGSDK_\w+)$", PXD, re.MULTILINE)) == set(header.CONSTANTS)
    structs = re.findall(r"ctypedef struct (\w+):\n((?: {8}.*\n)+)", PXD)
    assert {
        name: list(map(header.declaration, body.splitlines())) for name, body in structs
    } == header.STRUCTS
