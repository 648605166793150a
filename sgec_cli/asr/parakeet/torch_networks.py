"""The model's three networks as published, run by transformers: the way onto a GPU."""

import torch
from transformers import AutoModelForCTC, ParakeetForTDT

from sgec_cli.asr.parakeet.description import describe_folder
from sgec_cli.asr.search.vocabulary import Indices, Rows
from sgec_cli.models.hub import fetch
from sgec_cli.models.networks import torch_device


class TorchNetworks:
    precision = "float32"

    def __init__(self, model: str, revision: str | None, device: str) -> None:
        self._device = torch_device(device)
        folder = fetch(model, revision)
        self.description = describe_folder(folder)
        kind = ParakeetForTDT if self.description.durations else AutoModelForCTC
        self._model = kind.from_pretrained(folder, dtype=torch.float32).to(self._device).eval()

    @torch.inference_mode()
    def encode(self, features: Rows) -> Rows:
        model = self._model
        head = model.encoder_projector if self.description.durations else model.ctc_head
        return head(model.encoder(self._tensor(features)[None]).last_hidden_state)[0].cpu().numpy()

    @torch.inference_mode()
    def predict(self, tokens: Indices, states: Rows) -> Rows:
        decoder = self._model.decoder
        parts = self._tensor(states).view(len(tokens), -1, decoder.lstm.hidden_size).transpose(0, 1)
        before = parts[1::2].contiguous(), parts[2::2].contiguous()
        output, after = decoder.lstm(decoder.embedding(self._tensor(tokens))[:, None], before)
        layers = [part for layer in zip(*after, strict=True) for part in layer]
        return torch.cat([decoder.decoder_projector(output[:, 0]), *layers], dim=1).cpu().numpy()

    @torch.inference_mode()
    def join(self, sums: Rows) -> Rows:
        return self._model.joint.head(self._tensor(sums).relu()).cpu().numpy()

    def _tensor(self, array: Rows | Indices) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)
