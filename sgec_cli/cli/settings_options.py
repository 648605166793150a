"""Command-line options made from the settings' types, so that each setting is declared once."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from msgspec import inspect

from sgec_cli.settings import Settings, load_settings

Command = Callable[..., None]


def settings_options(*stages: str) -> Callable[[Command], Command]:
    """Give a command the options of `stages`, and pass it the result as `settings`.

    Where two stages share a name, the later one's option starts with its stage's name.
    """
    options = list(_options(stages))

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def wrapper(config: Path | None, **arguments: Any) -> None:
            context = click.get_current_context()
            changes: dict[str, Any] = {}
            for key, _, _ in options:
                value = arguments.pop(key)
                if context.get_parameter_source(key) is not ParameterSource.DEFAULT:
                    stage, _, name = key.rpartition("__")
                    (changes.setdefault(stage, {}) if stage else changes)[name] = value
            settings = load_settings(config) if config else Settings()
            function(settings=settings.changed(changes), **arguments)

        decorated: Command = click.option(
            "--config",
            type=click.Path(path_type=Path),
            help="A settings file, as `sgec tune` writes it. Options override it.",
        )(wrapper)
        for key, flag, details in reversed(options):
            decorated = click.option(flag, key, **details)(decorated)
        return decorated

    return decorate


def _options(stages: tuple[str, ...]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    taken = set()
    for stage in stages:
        struct = inspect.type_info(type(getattr(Settings(), stage)))
        assert isinstance(struct, inspect.StructType)
        for field in struct.fields:
            name = f"{stage}_{field.name}" if field.name in taken else field.name
            taken.add(name)
            flag = name.replace("_", "-")
            details = _details(field)
            flags = f"--{flag}/--no-{flag}" if details["type"] is bool else f"--{flag}"
            yield f"{stage}__{field.name}", flags, details
    device = {"type": click.Choice(["cpu", "cuda"]), "default": "cpu", "show_default": True}
    yield "device", "--device", device | {"help": "Where the models run."}
    threads = {"type": click.IntRange(min=1), "help": "Threads to compute with; else every core."}
    yield "threads", "--threads", threads


def _details(field: inspect.Field) -> dict[str, Any]:
    assert isinstance(field.type, inspect.Metadata), "a setting needs a description"
    kind = field.type.type
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    return {
        "type": _click_type(kind),
        "default": field.default,
        "show_default": field.default is not None,
        "help": (field.type.extra_json_schema or {})["description"],
    }


def _click_type(kind: inspect.Type) -> Any:
    match kind:
        case inspect.Metadata():
            return _click_type(kind.type)
        case inspect.LiteralType():
            return click.Choice([str(value) for value in kind.values])
        case inspect.FloatType():
            return float if kind.ge is None else click.FloatRange(kind.ge, kind.le)
        case inspect.IntType():
            return int if kind.ge is None else click.IntRange(kind.ge, kind.le)
        case inspect.BoolType():
            return bool
    return str
