"""Builds the WebAssembly module, and packs it with bindings/web into a .tgz that npm installs."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import header

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "bindings/web"
BUILD = ROOT / "build/web"
# Files that the compiler does not write, by their place in the package.
COPIED = {
    "src/surgsdk.wasm": BUILD / "bindings/web/surgsdk.wasm",
    "try/index.html": SOURCE / "try/index.html",
    "try/style.css": SOURCE / "try/style.css",
    "cut.surgmodel": ROOT / "surgsdk/models/cut.surgmodel",
    "incision.surgmodel": ROOT / "surgsdk/models/incision.surgmodel",
    "README.md": ROOT / "docs/web.md",
    "LICENSE": ROOT / "LICENSE",
}
# Each C type as a DataView names it, and its size. A pointer is a uint32_t.
SCALARS = {
    "int32_t": ("Int32", 4),
    "surgsdk_status": ("Int32", 4),
    "uint32_t": ("Uint32", 4),
    "uint64_t": ("BigUint64", 8),
    "float": ("Float32", 4),
    "double": ("Float64", 8),
}


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    subprocess.run([shutil.which(command[0]) or command[0], *command[1:]], cwd=cwd, check=True)


def in_typescript(kind: str) -> str:
    return {"void": "void", "uint64_t": "bigint"}.get(kind, "number")


def lay_out(fields: list[tuple[str, str]]) -> tuple[dict[str, object], str]:
    """A struct's layout in wasm32, and its type in TypeScript."""
    places, members, end, alignment = {}, [], 0, 1
    for kind, declarator in fields:
        name, _, length = declarator.rstrip("]").partition("[")
        scalar, size = SCALARS["uint32_t" if kind.endswith("*") else kind]
        count = int(header.CONSTANTS.get(length, length or 0))
        offset, alignment = end + -end % size, max(alignment, size)
        places[name] = {"type": scalar, "offset": offset, "stride": size, "count": count}
        members.append(f"{name}: {in_typescript(kind)}{'[]' if count else ''}")
        end = offset + size * (count or 1)
    return {"size": end + -end % alignment, "fields": places}, f"{{ {'; '.join(members)} }}"


def write_abi() -> None:
    """src/abi.ts: the header's constants, structs and functions, so that JavaScript repeats none by hand."""
    structs = {name.removeprefix("surgsdk_"): lay_out(fields) for name, fields in header.STRUCTS.items()}
    constants = {name.removeprefix("SURGSDK_"): value for name, value in header.CONSTANTS.items()}
    lines = [
        "// Written from surgsdk.h by pack_web.py.",
        *(f"export const {name} = {value};" for name, value in constants.items()),
        f"export const LAYOUTS = {json.dumps({name: found[0] for name, found in structs.items()})} as const;",
        "export interface Structs {",
        *(f"  {name}: {members};" for name, (_, members) in structs.items()),
        "}",
        "export interface Functions {",
    ]
    for name, (result, parameters) in header.FUNCTIONS.items():
        listed = ", ".join(
            f"{re.sub(r'\[.*', '', label)}: {in_typescript(kind)}" for kind, label in parameters
        )
        lines.append(f"  {name}({listed}): {in_typescript(result)};")
    (SOURCE / "src/abi.ts").write_text("\n".join([*lines, "}\n"]))


def prepare() -> None:
    """Gets the sources ready for the type checker."""
    installed = SOURCE / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (SOURCE / "package-lock.json").stat().st_mtime:
        run("npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts", cwd=SOURCE)
    write_abi()


def pack(output: Path) -> Path:
    run("cmake", "--preset", "web")
    run("cmake", "--build", BUILD, "--target", "surgsdk_web")
    package = BUILD / "package"
    shutil.rmtree(package, ignore_errors=True)
    run("npm", "exec", "--no", "--", "tsc", "--outDir", package, cwd=SOURCE)
    for place, source in COPIED.items():
        shutil.copyfile(source, package / place)
    manifest = json.loads((SOURCE / "package.json").read_text())
    del manifest["devDependencies"], manifest["scripts"]
    manifest["version"] = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    (package / "package.json").write_text(json.dumps(manifest, indent=2))
    output.mkdir(parents=True, exist_ok=True)
    run("npm", "pack", "--loglevel=error", "--pack-destination", output.resolve(), cwd=package)
    return output / f"surgsdk-{manifest['version']}.tgz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder to write to")
    parser.add_argument("--lint", action="store_true", help="build nothing: lint and check the types")
    arguments = parser.parse_args()
    try:
        prepare()
        if arguments.lint:
            run("npm", "run", "lint", cwd=SOURCE)
        else:
            print(pack(arguments.output))
    except OSError as error:
        sys.exit(f"{error}. The web package needs Node.js 26, CMake, Ninja and `pip install ziglang`.")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed.")


if __name__ == "__main__":
    main()
