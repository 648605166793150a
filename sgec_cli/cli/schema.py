import click
import msgspec

from sgec_cli.records.record import Record


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of the record.

    It is generated from the type that every stage checks its input against.

    \b
      sgec schema > record.schema.json
    """
    _, types = msgspec.json.schema_components([Record], ref_template="#/$defs/{name}")
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **types.pop("Record"),
        "$defs": types,
    }
    click.echo(msgspec.json.format(msgspec.json.encode(schema)))
