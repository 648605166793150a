"""Fitting one step's classifier."""

import warnings
from array import array
from dataclasses import replace

import numpy as np
from scipy import optimize, sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from sgec_cli.gec.nus.classifier import Array, Classifier, feature_keys

_MOST_FEATURES = 600_000
_MOST_STORED = 280_000
_PASSES = 6
_INVERSE_PENALTY = 0.15
# With fewer held-out examples, calibration would add more noise than it removes.
_LEAST_TO_CALIBRATE = 500
_ABSENT_CLASS = -30.0


class Examples:
    """Labelled examples, with their features packed as hashes."""

    def __init__(self) -> None:
        self.keys = array("I")
        self.ends = array("i", [0])
        self.labels = array("b")

    def add(self, features: list[str], label: int) -> None:
        self.keys.extend(feature_keys(features))
        self.ends.append(len(self.keys))
        self.labels.append(label)


def fit(examples: Examples, classes: int) -> Classifier:
    """Multinomial logistic regression. The examples hold at least two of the classes."""
    keys, matrix = _matrix(examples)
    model = LogisticRegression(C=_INVERSE_PENALTY, solver="saga", max_iter=_PASSES, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(matrix, np.asarray(examples.labels))
    weights = np.zeros((len(keys), classes), np.float32)
    bias = np.full(classes, _ABSENT_CLASS)
    bias[model.classes_] = 0
    fitted = model.classes_[-len(model.coef_) :]  # of two classes, only the second has weights
    weights[:, fitted], bias[fitted] = model.coef_.T, model.intercept_
    strongest = np.sort(np.argsort(-np.ptp(weights, axis=1), kind="stable")[:_MOST_STORED])
    keys, weights = keys[strongest], weights[strongest]
    scale = max(float(np.abs(weights).max()), 1e-6) / 127
    rounded = np.round(weights / scale).astype(np.int8)
    return Classifier(keys, rounded, np.array(scale), bias, np.array(0.0))


def _matrix(examples: Examples) -> tuple[Array, sparse.csr_matrix]:
    """The commonest features that occur more than once, and the examples over them."""
    found = np.asarray(examples.keys)
    keys, counts = np.unique(found, return_counts=True)
    too_rare = np.sort(counts)[-_MOST_FEATURES] if len(keys) > _MOST_FEATURES else 1
    keys = keys[counts > too_rare]
    columns = (np.searchsorted(keys, found) % len(keys)).astype(np.int32)
    values = (keys[columns] == found).astype(np.float32)
    shape = len(examples.labels), len(keys)
    matrix = sparse.csr_matrix((values, columns, np.array(examples.ends)), shape)
    matrix.eliminate_zeros()
    return keys, matrix


def calibrate(
    classifier: Classifier, features: list[list[str]], likelihoods: Array, labels: Array
) -> Classifier:
    """Weigh the classifier against the language model, on text that neither has seen.

    Margins then are log odds, so a threshold means the same for every trained model.
    """
    if len(labels) < _LEAST_TO_CALIBRATE:
        return classifier
    scores = classifier.scores(features, likelihoods)

    def loss(weights: Array) -> float:
        mixed = weights[0] * scores + weights[1] * likelihoods + weights[2:]
        return float(-special.log_softmax(mixed, axis=1)[np.arange(len(labels)), labels].mean())

    start = np.array([1.0, 0.0, *np.zeros_like(classifier.bias)])
    bounds = [(0.1, 3), (0, 1), *[(-3, 3)] * len(classifier.bias)]
    own, lm_weight, *offsets = optimize.minimize(loss, start, bounds=bounds).x
    return replace(
        classifier,
        scale=classifier.scale * own,
        bias=classifier.bias * own + offsets,
        lm_weight=np.array(lm_weight),
    )
