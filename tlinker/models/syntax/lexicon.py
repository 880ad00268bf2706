"""Give the lemmatizer the verbs and nouns that a small treebank lacks; its network cannot guess "fled" or "sank"."""

import gzip
from importlib.resources import files
from pathlib import Path

from stanza.models.lemma.trainer import Trainer

from tlinker.models.syntax import treebank as ud

_TAGS = {"verb": "VERB", "noun": "NOUN"}


def add_lexicon(lemmatizer: Path, treebank: list[ud.TreebankSentence], out: Path) -> None:
    """The forms are LemmInflect's, from the NIH's SPECIALIST Lexicon. What the treebank teaches stays."""
    trainer = Trainer(model_file=str(lemmatizer))
    taught = {(row[ud.FORM], row[ud.UPOS]) for sentence in treebank for row in sentence.words}
    table = gzip.decompress(files("lemminflect").joinpath("resources/lemma_lu.csv.gz").read_bytes()).decode()
    entries = []
    for form, category, lemmas in (line.split(",") for line in table.splitlines()):
        if category in _TAGS and form.isalpha() and form.islower():
            word = (form, _TAGS[category])
            entries.append((*word, trainer.predict_dict([word])[0] if word in taught else lemmas.split("/")[0]))
    trainer.add_exact_entries(entries)
    trainer.save(str(out))
