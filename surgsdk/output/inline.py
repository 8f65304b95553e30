"""Showing a page in a notebook."""

import html
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory


def inline(save: Callable[[Path], object]) -> str:
    """What `save` writes, in a frame that keeps its styles from the notebook and runs nothing."""
    with TemporaryDirectory() as folder:
        save(path := Path(folder, "page.html"))
        page = html.escape(path.read_text("utf-8"))
    return f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 720px; border: 0"></iframe>'
