"""Settings of `correct`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

# In the order in which they run. The first three are the NUS poster's.
STEPS = ("spelling", "articles", "prepositions", "commas")


class CorrectSettings(Struct, frozen=True, forbid_unknown_fields=True):
    engine: Annotated[
        Literal["neural", "nus"],
        Meta(description="The sequence-to-sequence model, or the NUS pipeline for written text."),
    ] = "neural"
    model: Annotated[
        str | None,
        Meta(description="A hub name, or a folder from `sgec train`; else the shipped one."),
    ] = None
    prompt: Annotated[
        str | None, Meta(description="The text that --model expects before each sentence.")
    ] = None
    propose_above: Annotated[
        float, Meta(ge=0, le=1, description="Propose a neural edit only above this confidence.")
    ] = 0.45
    steps: Annotated[
        str | None,
        Meta(
            description=f"NUS steps, joined by commas: {', '.join(STEPS)}; or none. "
            "--engine nus runs the first three unless told. With --engine neural, spelling runs "
            "ahead of it and the others after it."
        ),
    ] = None
    steps_model: Annotated[
        str | None,
        Meta(description="A `sgec train nus` folder for --steps, when --model is a neural one."),
    ] = None
    word_list: Annotated[
        str | None, Meta(description="A text file of words that the spelling step must accept.")
    ] = None
    filter_lm: Annotated[
        str | None,
        Meta(description="An ARPA or KenLM binary model to filter NUS steps; else the model's."),
    ] = None
    spelling_lm: Annotated[str | None, Meta(description="The same, for spelling alone.")] = None
    article_lm: Annotated[str | None, Meta(description="The same, for articles alone.")] = None
    preposition_lm: Annotated[str | None, Meta(description="The same, for prepositions alone.")] = (
        None
    )
    comma_lm: Annotated[str | None, Meta(description="The same, for commas alone.")] = None
    article_margin: Annotated[
        float,
        Meta(ge=0, description="The log odds over the writer's article needed to change it."),
    ] = 6.0
    missing_article_margin: Annotated[
        float, Meta(ge=0, description="The log odds needed to add an article.")
    ] = 0.0
    preposition_margin: Annotated[
        float, Meta(ge=0, description="The log odds needed to change a preposition.")
    ] = 2.5
    comma_margin: Annotated[
        float, Meta(ge=0, description="The log odds needed to add a comma.")
    ] = 0.0

    def __post_init__(self) -> None:
        self.chosen_steps()

    def chosen_steps(self) -> tuple[str, ...]:
        """The NUS steps to run, in order."""
        if self.steps is None:
            return STEPS[:3] if self.engine == "nus" else ()
        named = set(self.steps.lower().replace(",", " ").split())
        if not named or not (named == {"none"} or named <= set(STEPS)):
            raise ValueError(f"steps must be none or any of {','.join(STEPS)}, not {self.steps!r}")
        return tuple(step for step in STEPS if step in named)
