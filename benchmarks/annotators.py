"""Where a model's time goes: seconds in each annotator over a folder, once the model is loaded.

python benchmarks/annotators.py FOLDER [--model fast]
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import tlinker
from tlinker.tml_io.cas import to_cas
from tlinker.tml_io.folders import find_documents
from tlinker.tml_io.reader import read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    pipeline = tlinker.load(options.model)
    seconds: Counter[str] = Counter()
    words = links = 0
    for path in find_documents(options.folder).values():
        cas = to_cas(read(path))
        for annotator in pipeline.annotators:
            start = time.perf_counter()
            annotator.process([cas])
            seconds[annotator.name] += time.perf_counter() - start
        words += len(tlinker.select(cas, tlinker.Type.TOKEN))
        links += len(tlinker.select(cas, tlinker.Type.LINK))
    for name, spent in seconds.items():
        print(f"{name:15} {spent:6.2f} s  {100 * spent / seconds.total():5.1f}%")
    print(f"{words / seconds.total():,.0f} words and {links / seconds.total():,.0f} links a second")


if __name__ == "__main__":
    main()
