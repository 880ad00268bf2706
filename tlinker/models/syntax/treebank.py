"""A Universal Dependencies treebank, rewritten as the files that Stanza's trainers read."""

import lzma
from dataclasses import dataclass, replace
from pathlib import Path

from tlinker.errors import TlinkerError

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

# A batch costs as much as its longest word and sentence, and the longest words are URLs and rules of dashes.
LONGEST_WORD = 16
LONGEST_SENTENCE = 60


@dataclass
class TreebankSentence:
    text: str
    starts_paragraph: bool
    words: list[list[str]]


def read_part(treebank: Path, part: str) -> str:
    """The CoNLL-U text of the train, dev or test part, which may be xz-compressed."""
    for path in sorted(treebank.glob(f"*-{part}.conllu*")):
        if path.suffix == ".xz":
            return lzma.decompress(path.read_bytes()).decode()
        if path.suffix == ".conllu":
            return path.read_text(encoding="utf-8")
    raise TlinkerError(f"{treebank}: no *-{part}.conllu file here. Give the folder of a UD treebank.")


def sentences_of(conllu: str) -> list[TreebankSentence]:
    """Multi-word tokens give way to their words, so that the tokenizer alone splits "don't"."""
    sentences = []
    for block in conllu.strip().split("\n\n"):
        lines = block.split("\n")
        text = next(line for line in lines if line.startswith("# text = ")).removeprefix("# text = ")
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        starts_paragraph = any(line.startswith(("# newpar", "# newdoc")) for line in lines)
        sentences.append(TreebankSentence(text, starts_paragraph, [row for row in rows if row[ID].isdigit()]))
    return sentences


def plain_conllu(sentences: list[TreebankSentence]) -> str:
    """Without morphological features, which nothing here reads and which cost the tagger much of its time."""
    blanked = (FEATS, DEPS, MISC)
    return "".join(
        "".join("\t".join("_" if i in blanked else cell for i, cell in enumerate(row)) + "\n" for row in sentence.words)
        + "\n"
        for sentence in sentences
    )


def shortened(sentences: list[TreebankSentence]) -> list[TreebankSentence]:
    """Without the very long sentences, and with very long words clipped."""
    return [
        replace(sentence, words=[[row[ID], row[FORM][:LONGEST_WORD], *row[LEMMA:]] for row in sentence.words])
        for sentence in sentences
        if len(sentence.words) <= LONGEST_SENTENCE
    ]


def word_types_conllu(sentences: list[TreebankSentence]) -> str:
    """Each distinct word a few times at most, since the neural lemmatizer is only asked about rare words."""
    seen: dict[tuple[str, str, str], int] = {}
    for sentence in sentences:
        for row in sentence.words:
            key = (row[FORM], row[LEMMA], row[UPOS])
            seen[key] = seen.get(key, 0) + 1
    return "".join(
        f"1\t{form}\t{lemma}\t{upos}\t_\t_\t0\troot\t_\t_\n\n" * count.bit_length()
        for (form, lemma, upos), count in seen.items()
        if len(form) <= LONGEST_WORD
    )


def raw_text(sentences: list[TreebankSentence]) -> tuple[str, str]:
    """Running text, and a label for each character: 1 ends a word, 2 ends a sentence."""
    text, labels = [], []
    for number, sentence in enumerate(sentences):
        if number:
            text.append("\n\n" if sentence.starts_paragraph else " ")
            labels.append("\n\n" if sentence.starts_paragraph else "0")
        marks, end = ["0"] * len(sentence.text), 0
        for row in sentence.words:
            start = sentence.text.find(row[FORM], end)
            if start >= 0:
                end = start + len(row[FORM])
                marks[end - 1] = "1"
        marks[-1] = "2"
        text.append(sentence.text)
        labels.append("".join(marks))
    return "".join(text) + "\n\n", "".join(labels) + "\n\n"
