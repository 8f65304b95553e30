"""The .tgz that `make unity` writes."""

import json
import re
import sys
import tarfile
from contextlib import ExitStack

import pytest
import yaml

from platforms import unity
from platforms.tools import ROOT, building, need, packer, preset, run, sdk

DESKTOPS = ["windows-x64", "linux-x64", "macos-arm64"]
# Each plugin's one player, its CPU, and the editor that loads it.
PLUGINS = {
    "Windows/surgsdk.dll": ("Win64", "x86_64", "Windows"),
    "Linux/libsurgsdk.so": ("Linux64", "x86_64", "Linux"),
    "macOS/libsurgsdk.dylib": ("OSXUniversal", "ARM64", "OSX"),
    "Android/libsurgsdk.so": ("Android", "ARM64", None),
}
# There is no NDK here. This stands in for its toolchain file, with the 4 KB pages that r27 defaults to.
NDK_STAND_IN = f"""
include({ROOT}/cmake/toolchains/linux-arm64.cmake)
set(ANDROID TRUE)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,-z,max-page-size=4096)
"""


def unpacked(archive):
    with tarfile.open(archive) as tar:
        assert all(entry.isfile() or entry.isdir() for entry in tar)
        tar.extractall(archive.parent, filter="data")
    return archive.parent / "package"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    output = tmp_path_factory.mktemp("dist")
    for target in packer.PLUGINS:
        sdk(target)
    with ExitStack() as turns:
        for target in packer.PLUGINS:
            turns.enter_context(building(preset(target)))
        run(sys.executable, ROOT / "bindings/pack_unity.py", "--output", output)
    (archive,) = output.glob("org.surgsdk.scoring-*.tgz")
    return unpacked(archive)


def assert_each_asset_has_a_meta_and_each_meta_an_asset(package):
    paths = {path for path in package.rglob("*") if "Documentation~" not in path.parts}
    metas = {path for path in paths if path.suffix == ".meta"}
    unseen = {package / "Samples~", *package.glob("Samples~/*")}  # Unity copies what is inside these
    assert {meta.with_suffix("") for meta in metas} == paths - metas - unseen


def test_it_holds_every_plugin_and_the_sample(package):
    manifest = json.loads((package / "package.json").read_text())
    (sample,) = manifest["samples"]
    assert (package / sample["path"] / "Resources/SimulatedIncision.surgmodel").stat().st_size > 0
    for target in packer.PLUGINS:
        plugin = packer.PLUGINS[target]
        built = sdk(target) / plugin.library
        packed, built = (package / "Plugins" / plugin.folder / built.name).read_bytes(), built.read_bytes()
        assert (packed[:8], len(packed)) == (built[:8], len(built))  # a DLL also holds the time


def test_every_file_and_folder_has_its_meta(package):
    assert_each_asset_has_a_meta_and_each_meta_an_asset(package)


def test_guids_are_committed_and_unique(package):
    metas = list(package.rglob("*.meta"))
    assert all(meta.read_text() == (unity.PACKAGE / meta.relative_to(package)).read_text() for meta in metas)
    guids = [re.search(r"^guid: ([0-9a-f]{32})$", meta.read_text(), re.MULTILINE)[1] for meta in metas]
    assert len(set(guids)) == len(guids) > 0


@pytest.mark.parametrize("plugin", PLUGINS)
def test_each_plugin_is_enabled_for_one_platform_and_cpu(plugin):
    player, cpu, editor = PLUGINS[plugin]
    text = (unity.PACKAGE / f"Plugins/{plugin}.meta").read_text()
    entries = yaml.safe_load(text.replace(" : Any", " '': Any"))["PluginImporter"]["platformData"]
    platforms = {next(iter(entry["first"].values())): entry["second"] for entry in entries}
    enabled = {name: entry["settings"] for name, entry in platforms.items() if entry["enabled"]}
    assert set(enabled) == ({player, "Editor"} if editor else {player})
    assert {settings["CPU"] for settings in enabled.values()} == {cpu}
    assert enabled.get("Editor", {}).get("OS") == editor
    assert platforms["Any"]["settings"]["Exclude Android"] == (player != "Android")


def test_the_android_preset_aligns_to_16_kb_and_the_package_takes_its_library(tmp_path):
    need("cmake", "ninja", "aarch64-linux-gnu-g++")
    with building("android-stand-in") as folder:
        toolchain = folder / "ndk/build/cmake/android.toolchain.cmake"
        toolchain.parent.mkdir(parents=True, exist_ok=True)
        toolchain.write_text(NDK_STAND_IN)
        configure = ["--preset", "android-arm64", "-B", folder / "build", "-DCMAKE_CXX_FLAGS_RELEASE=-O0"]
        run("cmake", *configure, cwd=ROOT, ANDROID_NDK_ROOT=str(folder / "ndk"))
        run("cmake", "--build", folder / "build")
        run("cmake", "--install", folder / "build", "--prefix", tmp_path / "android-arm64")
    library = tmp_path / "android-arm64/lib/libsurgsdk.so"
    assert set(re.findall(r"LOAD .* (0x\w+)", run("readelf", "-lW", library))) == {"0x4000"}

    package = unpacked(packer.pack(packer.find_libraries(tmp_path, DESKTOPS), tmp_path))
    assert (package / "Plugins/Android/libsurgsdk.so").read_bytes() == library.read_bytes()
    assert_each_asset_has_a_meta_and_each_meta_an_asset(package)


def test_an_android_library_with_4_kb_pages_is_refused(tmp_path):
    need("aarch64-linux-gnu-gcc")
    library = tmp_path / "libsurgsdk.so"
    run("aarch64-linux-gnu-gcc", "-shared", "-Wl,-z,max-page-size=4096", "-xc", "/dev/null", "-o", library)
    with pytest.raises(SystemExit, match="not aligned to 16 KB"):
        packer.pack({"android-arm64": library}, tmp_path)


def test_a_package_does_not_silently_lack_windows(tmp_path):
    with pytest.raises(SystemExit, match="Windows plugin needs"):
        packer.find_libraries(tmp_path, optional=[])


def test_a_package_does_not_silently_lack_android(tmp_path):
    with pytest.raises(SystemExit, match="Android plugin needs"):
        packer.find_libraries(tmp_path, optional=DESKTOPS)
