"""What each platform's shared library takes from its process, and offers to it."""

import re

import pytest

from platforms.tools import header, need, packer, run, sdk

LIBRARIES = {
    "linux-x64": ("lib/libsurgsdk.so", {"libc.so.6", "libm.so.6"}),
    "linux-arm64": ("lib/libsurgsdk.so", {"libc.so.6", "libm.so.6", "ld-linux-aarch64.so.1"}),
    "android-arm64": ("lib/libsurgsdk.so", {"libc.so", "libm.so"}),
    "windows-x64": ("bin/surgsdk.dll", {"KERNEL32.dll", "msvcrt.dll"}),
    "macos-arm64": ("lib/libsurgsdk.dylib", {"/usr/lib/libSystem.B.dylib"}),
}
LINKERS_OWN = {"__dso_handle", "_mh_dylib_header"}
# Memory, reading a model, asking for the CPU's features, and arithmetic: no threads, printing or sockets.
C_FUNCTIONS = re.compile(
    r"(__)?(malloc|calloc|free|mem(cpy|move|set|cmp|chr)|strlen|f(open|getc|read|seek|tell|close|error)"
    r"|fe[gs]etenv|getauxval"
    r"|(sqrt|cbrt|hypot|fmod|erfc?|exp(2|m1)?|log(2|10|1p)?|pow|(sin|cos|tan)h?|sincos|a(sinh?|cos|tan[2h]?)"
    r"|floor|ceil|l?l?(round|rint)|nearbyint)f?)(_chk)?"
)
each_platform = pytest.mark.parametrize("target", LIBRARIES)


def inspect(tool, target, *options):
    need(f"llvm-{tool}-19")
    return run(f"llvm-{tool}-19", *options, sdk(target) / LIBRARIES[target][0])


@each_platform
def test_it_exports_the_headers_functions_and_nothing_else(target):
    if target == "windows-x64":
        names = re.findall(r"Name: (\S+)", inspect("readobj", target, "--coff-exports"))
    elif target == "macos-arm64":
        names = [name[1:] for name in inspect("nm", target, "-gjU").split()]
    else:
        names = inspect("nm", target, "-DjU").split()
    assert set(names) - LINKERS_OWN == set(header.FUNCTIONS)


@each_platform
def test_it_imports_only_the_systems_c_library(target):
    listed = re.search(r"NeededLibraries \[(.*?)\]", inspect("readobj", target, "--needed-libs"), re.DOTALL)
    imported = {name for name in listed[1].split() if "libsurgsdk" not in name}  # a dylib lists itself
    assert imported
    assert imported <= LIBRARIES[target][1]


@each_platform
def test_it_is_under_500_kb_when_stripped(target):
    size = (sdk(target) / LIBRARIES[target][0]).stat().st_size
    print(target, size, "bytes")
    assert size < 500_000


@pytest.mark.parametrize("target", ["linux-x64", "linux-arm64", "android-arm64"])
def test_it_calls_nothing_that_starts_threads_prints_or_aborts(target):
    imports = re.findall(r" U (\w+)", inspect("nm", target, "-D"))
    assert "calloc" in imports
    assert [name for name in imports if not C_FUNCTIONS.fullmatch(name)] == []


def test_androids_has_16_kb_pages_and_is_as_its_loader_wants_it():
    assert set(re.findall(r"LOAD .* (0x\w+)", inspect("readelf", "android-arm64", "-lW"))) == {"0x4000"}
    dynamic = inspect("readelf", "android-arm64", "-d")
    assert "soname: [libsurgsdk.so]" in dynamic
    assert not re.search("TEXTREL|RPATH|RUNPATH", dynamic)
    assert set(re.findall(r" U \w+(.*)", inspect("nm", "android-arm64", "-D"))) == {"@LIBC"}


def test_it_has_no_variable_outside_its_handles():
    need("llvm-objdump-19")
    symbols = run("llvm-objdump-19", "--syms", "--demangle", sdk(packer.HOST) / "lib/libsurgsdk.a")
    assert "surgsdk_stream_push" in symbols
    assert re.findall(r" O \.t?(?:bss|data)(?!\.rel\.ro).*", symbols) == []
