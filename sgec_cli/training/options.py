"""The options that the two neural trainers share."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TrainingOptions:
    base: str
    output: Path
    rank: int
    epochs: float
    learning_rate: float
    batch_tokens: int
    dropout: float
    average: int
    seed: int
    device: str


@dataclass(frozen=True)
class Distillation:
    """Equations 14 and 15 of the paper."""

    teacher: str
    kl_weight: float
    temperature: float
