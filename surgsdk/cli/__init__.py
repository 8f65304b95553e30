"""The command line. Each command is the `command` of the module with its name, imported only when it runs."""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from surgsdk import _runtime
from surgsdk.errors import Error
from surgsdk.output.replacing import end_tidily_on

COMMANDS = (
    "demo",
    "score",
    "report",
    "proficiency",
    "metrics",
    "info",
    "check",
    "convert",
    "split",
    "pick",
    "train",
    "evaluate",
    "finetune",
    "adapt",
    "export",
    "study",
    "simulate",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe cannot take every letter
        try:
            try:
                return super().main(*args, **kwargs)
            finally:
                if sys.stdout:
                    sys.stdout.flush()
        except OSError as error:  # above all, a full disk behind standard output
            with suppress(OSError, ValueError):  # or Python would try the rest again as it ends
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                where = f"{error.filename}: " if error.filename else ""
                click.echo(f"Error: {where}{error.strerror or error}. The output is incomplete.", err=True)
            sys.exit(1)

    def invoke(self, ctx: click.Context) -> Any:
        end_tidily_on("SIGTERM", "SIGHUP")
        try:
            return super().invoke(ctx)
        except Error as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(_runtime.VERSION, prog_name="surgsdk")
def main() -> None:
    """Score surgical tool motion from 0 to 10, with honest uncertainty."""
