"""python -m benchmarks.engines.neon: the instructions of a whole default score on Arm64, counted under QEMU."""

import re
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.engines import cases
from benchmarks.speed import CACHE, ROOT
from benchmarks.speed.markdown import table

_BUILD = ROOT / "build/linux-arm64"
_SHOWN = 8


def build() -> Path:
    for step in (["--preset", "linux-arm64"], ["--build", _BUILD, "--target", "surgsdk_static"]):
        subprocess.run(["cmake", *step], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    sources = [Path(__file__).with_name("calls.c"), _BUILD / "libsurgsdk.a", "-lm"]
    options = ["-O2", "-static", f"-I{ROOT}/csrc/include", "-o", _BUILD / "calls"]
    subprocess.run(["aarch64-linux-gnu-gcc", *options, *sources], check=True)
    return _BUILD / "calls"


def count(program: Path, folder: Path) -> Counter[str]:
    """By function, from the call of the score on. QEMU logs each block as it translates it, and as it runs."""
    command = ["qemu-aarch64", "-cpu", "cortex-a76", "-d", "in_asm,exec,nochain", program, "once"]
    sizes: dict[str, int] = {}
    counts: Counter[str] = Counter()
    translated = 0
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as run:
        for line in run.stderr:
            if line.startswith("0x"):
                translated += 1
            elif line.startswith("Trace"):
                block, _, function = line.partition("] ")
                size, translated = sizes.setdefault(block, translated), 0
                if counts or function == "surgsdk_stream_score\n":
                    counts[function] += size
                if counts and function == "main\n":
                    break
        run.kill()
    return counts


def readable(symbol: str) -> str:
    name = subprocess.check_output(["c++filt", "--no-params", symbol.strip()], text=True)
    return re.sub(r"surgsdk::\w+::|\(anonymous namespace\)::|<.*| \[.*", "", name).strip()


def main() -> None:
    program = build()
    for name, case in (("cut", cases.cut()), ("procedure", cases.procedure())):
        counts = count(program, cases.write(case, CACHE / name))
        rows = [
            [f"`{readable(symbol)}`", f"{n / counts.total():.0%}"] for symbol, n in counts.most_common(_SHOWN)
        ]
        title = f"A {name} of {case[1].duration:.1f} s: {counts.total():,} instructions"
        table(title, ["Function", "Share"], rows)


if __name__ == "__main__":
    main()
