"""spaCy's small English model, which ERRANT needs. PyPI does not have it; conda-forge does."""

import functools
import os
import shutil
from pathlib import Path
from typing import Any

from sgec_cli.errors import SgecError
from sgec_cli.imports import import_without_torch
from sgec_cli.models.cache import cached

_VERSION = "3.8.0"
_PACKAGE = f"spacy-model-en_core_web_sm =={_VERSION}"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def english_folder() -> Path:
    """The model's files, fetched on first use."""
    return cached(f"en_core_web_sm-{_VERSION}", f"{__name__}:unpack") / "model"


@functools.cache
def english() -> Any:
    """The loaded pipeline, without the parts that nothing here reads."""
    folder = english_folder()
    return import_without_torch("spacy").load(folder, exclude=["ner", "senter"])


def unpack(folder: Path) -> None:
    import asyncio

    work = folder / "package"
    try:
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
            raise SgecError("HF_HUB_OFFLINE is set")
        asyncio.run(_download(work))
    except Exception as failure:
        raise SgecError(
            f"spaCy's English model is not cached and could not be downloaded ({failure}). "
            "Run `sgec models fetch` once while online."
        ) from None
    next(work.glob(f"files/**/en_core_web_sm-{_VERSION}")).rename(folder / "model")
    shutil.rmtree(work)


async def _download(work: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client()
    gateway = Gateway(cache_dir=work / "index", client=client)
    found = await gateway.query(["conda-forge"], ["noarch"], [_PACKAGE], recursive=False)
    checksum = bytes.fromhex(_SHA256)
    [url] = {record.url for records in found for record in records if record.sha256 == checksum}
    await download_and_extract(client, url, work / "files", checksum)
