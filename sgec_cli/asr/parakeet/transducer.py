"""The token-and-duration transducer (TDT), as the search walks it."""

import numpy as np

from sgec_cli.asr.parakeet.networks import Networks
from sgec_cli.asr.search.path import softmax
from sgec_cli.asr.search.vocabulary import Indices, Rows


def first_state(networks: Networks) -> Rows:
    description = networks.description
    nothing = np.zeros((1, description.state_size), np.float32)
    return networks.predict(np.array([description.blank]), nothing)[0]


class TransducerWalker:
    def __init__(self, networks: Networks, encoded: Rows, start: Rows) -> None:
        self._networks, self._encoded = networks, encoded
        self.frames, self.start = len(encoded), start

    def look(self, frames: Indices, states: Rows) -> tuple[Rows, Rows]:
        logits = self._networks.join(self._encoded[frames] + states[:, : self._encoded.shape[1]])
        tokens = len(self._networks.description.pieces)
        return softmax(logits[:, :tokens]), softmax(logits[:, tokens:])

    def after(self, tokens: Indices, states: Rows) -> Rows:
        return self._networks.predict(tokens, states)
