"""Listing and removing what the model cache holds."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from sgec_cli.errors import SgecError
from sgec_cli.models.cache import INVENTORY, building_lock, cache_root


def entries() -> list[Path]:
    """The entries that sgec built. SGEC_CACHE may name a folder that holds other things too."""
    return sorted(
        inventory.parent
        for inventory in cache_root().glob(f"[!.]*/{INVENTORY}")
        if not inventory.parent.is_symlink()
    )


def named(names: Iterable[str]) -> list[Path]:
    known = {entry.name: entry for entry in entries()}
    try:
        return [known[name] for name in dict.fromkeys(names)]
    except KeyError as unknown:
        raise SgecError(f"the cache has no model {unknown}; see `sgec models list`") from None


def unfinished() -> list[Path]:
    """What builds that were killed have left behind."""
    return sorted(cache_root().glob(".partial-[0-9]*"))


def size_in_bytes(entry: Path) -> int:
    return sum(path.stat().st_size for path in entry.rglob("*") if path.is_file())


def remove(doomed: list[Path]) -> None:
    if not doomed:
        return
    try:
        with building_lock():
            for entry in filter(Path.exists, doomed):
                # Renamed first, so that a removal that is cut short leaves no half of a model.
                shutil.rmtree(entry.rename(entry.with_name(f".partial-0-{entry.name}")))
    except OSError as failure:
        raise SgecError(f"cannot remove from {cache_root()}: {failure.strerror}") from None
