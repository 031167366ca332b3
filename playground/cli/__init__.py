"""The `playground` command. Streamlit is loaded only to start the app."""

from importlib import import_module

import click

from playground.cli.start import start


class _Commands(click.Group):
    """The subcommands. Each is imported only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["convert", "lint"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{__name__}.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--port", type=click.IntRange(0, 65535), help="Listen here, instead of on the first free port from 8501.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.version_option(package_name="llm-api-playground")
@click.pass_context
def main(context: click.Context, port: int | None, no_browser: bool) -> None:
    """Start the LLM API Playground and print the link that opens it, or run one of its commands."""
    if context.invoked_subcommand is None:
        start(port, no_browser)
