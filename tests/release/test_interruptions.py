"""A command that is killed, or that fills its disk, leaves the file that was there."""

import resource
import signal
import subprocess
import sys

import pytest
from commands import succeed

pytestmark = pytest.mark.slow

BEFORE = {"train": b"SURGMODL", "adapt": b"SURGMODL", "score": b"file  score  low  high  status\n"}
COMMANDS = {
    "train": "train labels.csv --scale 0 10",
    "adapt": "adapt cut labels.csv recordings --scale 0 10",
    "score": "score recordings --model cut --format csv",
}
# Dies at the worst moment: with everything written, just before the new file would take the old one's place.
KILLED = (
    "import os; os.fsync = lambda _: os.kill(os.getpid(), {signal}); from surgsdk.cli import main; main()"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "cuts"
    succeed("simulate", folder, "--participants", 6, "--cuts", 4)
    return folder


def attempt(start, command, folder, output, **options):
    output.write_bytes(BEFORE[command])
    arguments = [sys.executable, *start, *COMMANDS[command].split(), "--output", output]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, **options)
    assert output.read_bytes() == BEFORE[command]
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 1)])
def test_being_killed_midway_damages_nothing(command, sent, status, folder, tmp_path):
    done = attempt(["-c", KILLED.format(signal=int(sent))], command, folder, tmp_path / "output")
    assert done.returncode == status


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGHUP])
def test_being_told_to_end_leaves_no_partial_file(sent, folder, tmp_path):
    def as_in_a_terminal():
        signal.signal(sent, signal.SIG_DFL)

    start = ["-c", KILLED.format(signal=int(sent))]
    done = attempt(start, "score", folder, tmp_path / "output", preexec_fn=as_in_a_terminal)
    assert (done.returncode, [file.name for file in tmp_path.iterdir()]) == (-sent, ["output"])


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_damages_nothing_and_is_named(command, folder, tmp_path):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = attempt(
        ["-B", "-m", "surgsdk"], command, folder, tmp_path / "output", preexec_fn=allow_only_small_files
    )
    assert done.returncode == 1
    assert "cannot be written: File too large" in done.stderr
    assert not list(tmp_path.glob(".*partial"))
