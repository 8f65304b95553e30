import os
import stat

import pytest

from surgsdk import Error
from surgsdk.output.replacing import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and pipes")


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "grades.csv").touch(0o600)
    with replacing(path) as file:
        file.write("new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)


def test_a_pipe_or_device_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with pytest.raises(Error, match="cannot be written"), replacing(path):
        pass
    assert path.is_fifo()
