"""The native tests and the fuzzers, under Clang's sanitizers."""

import shutil

import pytest

from platforms.tools import ROOT, building, need, run

pytestmark = pytest.mark.slow

SANITIZERS = {"address": "address,undefined,float-cast-overflow,fuzzer-no-link", "thread": "thread"}


def build(kind, target):
    need("cmake", "ninja", "clang++-19")
    flags = f"-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize={SANITIZERS[kind]} -fno-sanitize-recover=all"
    with building(f"sanitize-{kind}") as folder:
        settings = [
            "-DCMAKE_C_COMPILER=clang-19",
            "-DCMAKE_CXX_COMPILER=clang++-19",
            "-DCMAKE_BUILD_TYPE=None",
            f"-DCMAKE_CXX_FLAGS={flags}",
            "-DSURGSDK_TESTS=ON",
            "-DSURGSDK_FUZZERS=ON",
        ]
        run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *settings)
        run("cmake", "--build", folder, "--target", target)
    return next(folder.glob(f"tests/*/{target}"))


@pytest.mark.parametrize("program", ["native_tests", "allocation_tests"])
def test_the_native_tests_pass_under_asan_and_ubsan(program):
    assert "Status: SUCCESS" in run(build("address", program))


def test_the_thread_tests_pass_under_tsan():
    assert " 3 passed" in run(build("thread", "native_tests"), "--test-suite=threads")


@pytest.mark.parametrize("fuzzer", ["fuzz_model", "fuzz_calls"])
def test_a_short_seeded_fuzzing_run_finds_nothing(fuzzer, tmp_path):
    corpus = shutil.copytree(ROOT / "tests/models", tmp_path / "corpus")
    shutil.copytree(ROOT / "surgsdk/models", corpus, dirs_exist_ok=True)
    before = len(list(corpus.iterdir()))
    run(build("address", fuzzer), "-seed=1", "-runs=3000", corpus, cwd=tmp_path)
    assert len(list(corpus.iterdir())) > before + 20  # inputs that reached new code
