"""Loading a KenLM model."""

import re
from pathlib import Path
from typing import Any

from sgec_cli.errors import SgecError
from sgec_cli.ngram.extra import import_extra


def load_model(path: str | Path) -> Any:
    """A `kenlm.Model` from an ARPA or binary file. Its scores are base-10 logarithms."""
    kenlm = import_extra("kenlm")
    if not Path(path).is_file():
        raise SgecError(f"the language model {path} is not a file; `sgec train lm` writes one")
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(path), config)
    except (OSError, UnicodeError) as failure:
        # KenLM's reason comes after the place in its own source, and may quote binary data.
        reason = re.sub(r"(?s)^.* threw \w+(?: because `.*?')?\.\s*", "", str(failure))
        raise SgecError(
            f"cannot read {path} as an ARPA or KenLM binary language model: {reason[:200]!r}"
        ) from None
