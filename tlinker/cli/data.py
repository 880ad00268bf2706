"""tlinker data"""

import logging
from argparse import ArgumentTypeError, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tlinker.cli.common import DONE, SOME_FAILED, Commands, add_command, counted
from tlinker.errors import TlinkerError

if TYPE_CHECKING:
    from tlinker.corpora.downloads.catalogue import PublicCorpus

log = logging.getLogger(__name__)

GITHUB = "https://raw.githubusercontent.com"


def register(commands: Commands) -> None:
    group = commands.add_parser(
        "data",
        help="fetch or list the public corpora",
        description="Fetch or list the public corpora.",
        allow_abbrev=False,
    )
    actions = group.add_subparsers(title="commands", metavar="fetch|list", required=True)
    fetching = add_command(actions, "fetch", "download the files that are missing, and check each", run_fetch)
    listing = add_command(actions, "list", "show each corpus, its terms and whether it is present", run_list)
    for parser in (fetching, listing):
        parser.add_argument("corpora", metavar="CORPUS", nargs="*", help="a name from `data list` (default: all)")
        parser.add_argument(
            "--data", metavar="DIR", type=Path, default="corpora", help="where the corpora lie (default: %(default)s)"
        )
    fetching.add_argument(
        "--mirror",
        metavar="URL",
        type=_web_address,
        default=GITHUB,
        help="a server that has each file at URL/OWNER/REPOSITORY/COMMIT/PATH (default: %(default)s)",
    )


def run_fetch(options: Namespace) -> int:
    from tlinker.corpora.downloads.fetching import fetch
    from tlinker.corpora.downloads.transfer import ServerError

    corpora = _chosen(options)
    outcomes: Counter[str] = Counter()
    try:
        for corpus in corpora:
            log.info("%s", _description(corpus, options.data))
            outcomes.update(fetch(corpus, options.data, options.mirror))
    except ServerError as error:
        log.error("%s", error)
        outcomes["failed"] += 1
    files = sum(len(corpus.files) for corpus in corpora)
    outcomes["not tried"] = files - outcomes.total()
    log.info("%s -> %s (%s)", counted(files, "file"), options.data, _tally(outcomes))
    return SOME_FAILED if outcomes["failed"] else DONE


def run_list(options: Namespace) -> int:
    for corpus in _chosen(options):
        states: Counter[str] = Counter(file.state_in(options.data) for file in corpus.files)
        print(f"{_description(corpus, options.data)}\n  files    {_tally(states)}")
    return DONE


def _chosen(options: Namespace) -> "list[PublicCorpus]":
    from tlinker.corpora.downloads.catalogue import public_corpora

    if options.data.exists() and not options.data.is_dir():
        raise TlinkerError(f"{options.data}: is not a folder. Give --data a folder, new or not.")
    return public_corpora(options.corpora)


def _description(corpus: "PublicCorpus", data: Path) -> str:
    return (
        f"{corpus.name}: {counted(len(corpus.files), 'file')}, {corpus.size / 1e6:.2f} MB, in {data / corpus.folder}\n"
        f"  use      {corpus.use}\n"
        f"  made by  {corpus.makers}\n"
        f"  licence  {corpus.licence}"
    )


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.most_common() if count)


def _web_address(text: str) -> str:
    try:
        parts = urlsplit(text)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not an address such as https://HOST/FOLDER")
