"""Runs the command line, for any test."""

from click.testing import CliRunner

from surgsdk.cli import main


def run(*arguments):
    """In this process. An exception that the command lets through fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def succeed(*arguments):
    """The standard output of a command that must exit with 0."""
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout
