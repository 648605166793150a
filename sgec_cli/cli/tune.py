import math
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from sgec_cli.cascade import STAGES
from sgec_cli.cli.settings_options import settings_options
from sgec_cli.cli.targets import check_target, write_target
from sgec_cli.errors import SgecError
from sgec_cli.feedback.settings import DEFAULT_CUT_OFF
from sgec_cli.settings import Settings

_METRICS = ("feedback", "ser", "ter", "wer-fluent", "errant", "m2", "gleu", "hoo")
_LM_SCALES = (0.0, 0.1, 0.2, 0.3, 0.5, 0.8)
_PLOTS = ("grid", "margins", "filtering", "modules", "calibration")
_INPUT = click.Path(exists=True, dir_okay=False, allow_dash=True)


class _Numbers(click.ParamType):  # type: ignore[type-arg]
    name = "numbers"

    def __init__(self, highest: float) -> None:
        self._each = click.FloatRange(0, highest)

    def convert(self, value: Any, param: Any, ctx: Any) -> list[float]:
        numbers = {self._each.convert(part, param, ctx) for part in value.replace(",", " ").split()}
        if not numbers or any(map(math.isnan, numbers)):
            self.fail("give numbers joined by commas", param, ctx)
        return sorted(numbers)


@click.command("tune")
@click.argument("dev", type=_INPUT)
@click.option("--ref", type=_INPUT, help="The references, if DEV does not hold them.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="tuned.toml",
    show_default=True,
    help="The settings file to write, for --config.",
)
@click.option(
    "--plots",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the paper's figures 2 to 4 and a calibration plot.",
)
@click.option("--overwrite", is_flag=True, help="Replace those files if they exist.")
@click.option(
    "--metric",
    type=click.Choice(_METRICS),
    help="What to optimise; else feedback, or hoo with --engine nus.",
)
@click.option(
    "--precision",
    type=click.FloatRange(0, 100, min_open=True),
    help="Show as many right edits as possible at this precision, given as 0.8 or 80.",
)
@click.option("--exclude-other", is_flag=True, help="Score without OTHER edits, as the paper does.")
@click.option(
    "--start-at",
    type=click.Choice(list(STAGES)[:3]),
    help="The first stage to run; else the earliest that DEV has the input for.",
)
@click.option(
    "--lm-scales",
    type=_Numbers(1000),
    help=f"The scales to try; with --lm, {','.join(f'{s:g}' for s in _LM_SCALES)} unless told.",
)
@click.option(
    "--thresholds",
    type=_Numbers(1),
    default="0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9",
    show_default=True,
    help="The disfluency thresholds to try.",
)
@click.option("--json", "as_json", is_flag=True, help="Print every figure as one JSON object.")
@settings_options(*STAGES)
def command(
    dev: str,
    ref: str | None,
    output: Path,
    plots: Path | None,
    overwrite: bool,
    metric: str | None,
    precision: float | None,
    exclude_other: bool,
    start_at: str | None,
    lm_scales: list[float] | None,
    thresholds: list[float],
    as_json: bool,
    settings: Settings,
) -> None:
    """Search thresholds and weights on a development set, and write them to a settings file.

    DEV holds records with `audio`, `transcript` or `text`, and their references. The language
    model's scale and the disfluency threshold are searched together, then the margins of any NUS
    steps, then the filter's method, weights and cut-off. --lm-scale, --threshold and --method fix
    their setting. The output of `sgec transcribe` may serve as DEV, with --ref, to save hearing
    the audio again.

    \b
      sgec tune dev.jsonl -o tuned.toml --plots plots/
      sgec tune dev.jsonl --precision 0.8 -o strict.toml
      sgec run answers/ --config tuned.toml
    """
    import msgspec

    from sgec_cli.cli.score_files import read_references
    from sgec_cli.metrics.pairs import join
    from sgec_cli.records.jsonl import read_strict

    def given(option: str) -> bool:
        source = click.get_current_context().get_parameter_source(option)
        return source is not ParameterSource.DEFAULT

    if given("filter__min_confidence"):
        raise click.UsageError("--min-confidence is what tune searches; did you mean --precision?")
    if precision is not None and math.isnan(precision):
        raise click.UsageError("--precision must be a number")
    inputs = [dev, *filter(None, [ref])]
    for path in [output, *(plots / f"{name}.png" for name in _PLOTS if plots)]:
        check_target(path, overwrite, inputs)
    metric = metric or ("hoo" if settings.correct.engine == "nus" else "feedback")
    records = list(read_strict(dev, references=True))
    if not ref and any("stages" in record and "ref" not in record for record in records):
        raise SgecError(f"{dev} is sgec's own output; name the references with --ref")
    references = read_references([ref], None, [metric]) if ref else records
    if not any(
        pair.reference.keys() & {"corrected", "edits"} for pair in join(records, references)
    ):
        raise SgecError(f"{ref or dev} has no `corrected` or `edits` to tune against")

    from sgec_cli.training.tuning import results
    from sgec_cli.training.tuning.goal import Goal
    from sgec_cli.training.tuning.search import Space, first_stage, search

    if given("transcribe__lm_scale") and not lm_scales:
        lm_scales = [settings.transcribe.lm_scale or 0.0]
    space = Space(
        start_at or first_stage(records),
        lm_scales or (_LM_SCALES if settings.transcribe.lm else ()),
        [settings.disfluency.threshold] if given("disfluency__threshold") else thresholds,
        [settings.filter.method] if given("filter__method") else list(DEFAULT_CUT_OFF),
    )
    if space.lm_scales and space.first_stage != "transcribe":
        raise SgecError("a language model's scale can only be tuned from audio")
    wanted = round(100 * precision, 9) if precision and precision <= 1 else precision
    goal = Goal(references, metric, wanted, exclude_other)
    found = search(records, settings, space, goal)
    write_target(output, results.settings_file(found))
    if plots:
        from sgec_cli.training.tuning.plots import pictures

        for name, picture in pictures(found, metric):
            write_target(plots / f"{name}.png", picture)
    if as_json:
        click.echo(msgspec.json.encode(results.as_data(found, goal)))
    else:
        click.echo("\n\n".join(results.tables(found, goal)))
    for note in [*found.notes, f"Wrote {output}; give it to --config."]:
        click.echo(note, err=True)
