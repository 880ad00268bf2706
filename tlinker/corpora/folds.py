"""The one split into folds that every model is trained and judged on."""

import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

from tlinker.tml_io.document import Document

FOLDS = 5


def folds_of(documents: Sequence[Document]) -> list[int]:
    """Each document's fold.

    TBAQ's documents are looked up by name, so they keep their folds in any subset and any folder layout. That
    table is what `deal` gives for TimeBank and AQUAINT, and other documents are dealt the same way.
    """
    table = json.loads(files(__package__).joinpath("tbaq_folds.json").read_text(encoding="utf-8"))
    fixed = {name: fold for fold, names in enumerate(table) for name in names}
    by_text = {_fingerprint(document): fixed[document.name] for document in documents if document.name in fixed}
    by_text = deal([document for document in documents if _fingerprint(document) not in by_text]) | by_text
    return [fixed.get(document.name, by_text[_fingerprint(document)]) for document in documents]


def deal(documents: Sequence[Document]) -> dict[str, int]:
    """Folds by fingerprint: folder by folder, longest first, round the folds and back. Equal texts stay together."""
    folds: dict[str, int] = {}
    for document in sorted(documents, key=lambda d: (d.path.parent.name, -len(d.text), _fingerprint(d))):
        turn = len(folds) % (2 * FOLDS)
        folds.setdefault(_fingerprint(document), min(turn, 2 * FOLDS - 1 - turn))
    return folds


def _fingerprint(document: Document) -> str:
    return hashlib.sha256("".join(document.text.split()).encode()).hexdigest()
