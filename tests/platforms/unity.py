"""Compiling the Unity package, assembly by assembly as Unity does, against a stand-in for the engine."""

import json

from platforms.tools import HERE, ROOT, run

PACKAGE = ROOT / "bindings/unity"
STAND_IN = HERE / "csharp/stand_in"
ORDER = ["Runtime/Core", "Runtime/Engine", "Editor", "Samples~/Scalpel", "Tests/Runtime"]
MCS = ["mcs", "-langversion:7.2", "-optimize", "-warnaserror"]


def compile_package(compiler, folder, optional_packages=True):
    """Returns the options that reference every assembly. Each sees only what its .asmdef allows."""

    def compile_assembly(name, sources, references, options=()):
        seen = [f"-r:{folder}/{other}.dll" for other in references]
        run(*compiler, "-t:library", f"-out:{folder}/{name}.dll", *seen, *options, *sources.glob("*.cs"))

    compile_assembly("UnityEngine", STAND_IN, [])
    assert {PACKAGE / place for place in ORDER} == {source.parent for source in PACKAGE.rglob("*.cs")}
    for place in ORDER:
        (path,) = (PACKAGE / place).glob("*.asmdef")
        definition = json.loads(path.read_text())
        references = [name for name in definition.get("references", []) if name.startswith("SurgSdk.")]
        references += [] if definition.get("noEngineReferences") else ["UnityEngine"]
        options = ["-unsafe"] if definition.get("allowUnsafeCode") else []
        options += [
            f"-d:{entry['define']}" for entry in definition.get("versionDefines", []) if optional_packages
        ]
        compile_assembly(definition["name"], path.parent, references, options)
    return [f"-r:{assembly}" for assembly in folder.glob("*.dll")]
