"""Turn plain text into ordered event pairs, in a stream that can be stopped and taken up again."""

import hashlib
import json
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import asdict, dataclass
from itertools import groupby, islice
from pathlib import Path

from tlinker import atomic, pretrained
from tlinker.annotators.stanza import parsed_text
from tlinker.corpora.mining import RULES
from tlinker.corpora.mining.findings import ASSERTS_NOTHING, trusted
from tlinker.corpora.mining.pairs_file import MinedPair
from tlinker.corpora.mining.text import rough_sentences, text_files
from tlinker.errors import TlinkerError
from tlinker.progress import progress

BATCH = 500
# The compact parser errs too often on longer sentences, which also cost the most.
LONGEST_SENTENCE = 40


@dataclass
class Position:
    """How far a run has come. `read` is a digest of the sentences so far, so that a changed input is noticed."""

    sentences: int = 0
    pairs: int = 0
    bytes: int = 0
    read: str = hashlib.sha256().hexdigest()


@dataclass(frozen=True)
class Miner:
    rules: str = "signals"
    stanza: str = pretrained.STANZA_MODELS

    def is_worth_parsing(self, sentence: str) -> bool:
        is_short = sentence.count(" ") < LONGEST_SENTENCE
        return is_short and bool(RULES[self.rules].may_match.search(sentence)) and not ASSERTS_NOTHING.search(sentence)

    def pairs_in(self, sentences: Sequence[str]) -> list[MinedPair]:
        text = "\n\n".join(sentences)
        pairs = []
        for _, group in groupby(parsed_text(text, self.stanza).words, key=lambda word: word.sentence):
            words = list(group)
            findings = trusted(RULES[self.rules].find(words), words)
            sentence = text[words[0].begin : words[-1].end]
            pairs += [MinedPair(finding.as_pair(), finding.signal, sentence) for finding in findings]
        return pairs


def mine(sources: Sequence[Path], out: Path, miner: Miner, workers: int = 1) -> Position:
    """Pairs gather in OUT.unfinished, which becomes `out` at the end. A later call goes on from the last batch."""
    files = [path for source in sources for path in text_files(source)]
    if out.suffix.lower() != ".jsonl":
        raise TlinkerError(f"{out}: pairs are written as JSON Lines. Choose a name that ends in .jsonl.")
    atomic.require_new_file(out)
    draft, bookmark = Path(f"{out}.unfinished"), Path(f"{out}.position")
    position, digest = _resumed(draft, bookmark), hashlib.sha256()
    sentences = (sentence for path in files for sentence in rough_sentences(path) if miner.is_worth_parsing(sentence))
    for sentence in islice(sentences, position.sentences):
        digest.update(sentence.encode())
    if digest.hexdigest() != position.read:
        raise TlinkerError(f"{draft}: was mined from other text or by other rules. Remove it to start anew.")
    out.parent.mkdir(parents=True, exist_ok=True)
    batches = iter(lambda: list(islice(sentences, BATCH)), [])
    with draft.open("ab") as stream:
        stream.truncate(position.bytes)
        for batch, pairs in progress(_mined(batches, miner, workers), f"mine ({BATCH} sentences a batch)", "batch"):
            position.bytes += stream.write(b"".join(pair.as_line() for pair in pairs))
            stream.flush()
            os.fsync(stream.fileno())
            digest.update("".join(batch).encode())
            position.sentences += len(batch)
            position.pairs += len(pairs)
            position.read = digest.hexdigest()
            atomic.write_file(bookmark, json.dumps(asdict(position)).encode())
    draft.rename(out)
    bookmark.unlink(missing_ok=True)
    return position


def _resumed(draft: Path, bookmark: Path) -> Position:
    if not (draft.exists() and bookmark.exists()):
        return Position()
    try:
        position = Position(**json.loads(bookmark.read_bytes()))
        if position.bytes <= draft.stat().st_size:
            return position
    except (ValueError, TypeError):
        pass
    raise TlinkerError(f"{draft}: does not match {bookmark.name}. Remove both to start anew.")


def _mined(batches: Iterable[list[str]], miner: Miner, workers: int) -> Iterator[tuple[list[str], list[MinedPair]]]:
    """Each batch with its pairs, in order, and never more than a few batches in memory."""
    if workers == 1:
        yield from ((batch, miner.pairs_in(batch)) for batch in batches)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _leave_interrupts_to_the_parent)
    waiting: deque[tuple[list[str], Future[list[MinedPair]]]] = deque()
    try:
        for batch in batches:
            waiting.append((batch, pool.submit(miner.pairs_in, batch)))
            if len(waiting) > workers:
                oldest, result = waiting.popleft()
                yield oldest, result.result()
        yield from ((batch, result.result()) for batch, result in waiting)
    finally:
        pool.shutdown(cancel_futures=True)


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
