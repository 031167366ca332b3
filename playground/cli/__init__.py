"""The `playground` command. Streamlit is loaded only to start the app."""

import click

from playground.cli.convert import convert
from playground.cli.lint import lint
from playground.cli.start import start


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--port", type=click.IntRange(0, 65535), help="Listen here, instead of on the first free port from 8501.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.version_option(package_name="llm-api-playground")
@click.pass_context
def main(context: click.Context, port: int | None, no_browser: bool) -> None:
    """Start the LLM API Playground and print the link that opens it, or run one of its commands."""
    if context.invoked_subcommand is None:
        start(port, no_browser)


main.add_command(convert)
main.add_command(lint)
