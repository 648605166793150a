"""Write docs/commands.md from the commands' own help: python docs/make_commands.py"""

from collections.abc import Iterator
from pathlib import Path

import click

from sgec_cli.cli.main import sgec

PAGE = Path(__file__).with_name("commands.md")
_HEAD = "# Commands\n\nThis page is generated from `--help` by `python docs/make_commands.py`.\n"


def page() -> str:
    root = click.Context(sgec, info_name="sgec", terminal_width=100, **sgec.context_settings)
    return "\n".join([_HEAD, *_sections(root)])


def _sections(context: click.Context) -> Iterator[str]:
    level = "###" if context.parent and context.parent.parent else "##"
    yield f"{level} {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            if command and not command.hidden:
                yield from _sections(click.Context(command, context, name))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
