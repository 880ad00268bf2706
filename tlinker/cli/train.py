"""tlinker train"""

import logging
from argparse import Namespace
from pathlib import Path

from tlinker.cli.common import DONE, Commands, add_command, add_stanza_option

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    parser = add_command(commands, "train", "train a model on gold TimeML, and print its cross-validated score", run)
    parser.add_argument("corpora", metavar="CORPUS", type=Path, nargs="+", help="gold TimeML files or folders")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="a new folder for the model")
    parser.add_argument("--recipe", default="fast", help="a bundled recipe or a TOML file (default: %(default)s)")
    add_stanza_option(parser)


def run(options: Namespace) -> int:
    from tlinker.cli import reports
    from tlinker.pipeline.recipe import read_recipe
    from tlinker.pipeline.training import train

    dev = train(options.corpora, read_recipe(options.recipe).with_stanza(options.stanza), options.out)
    if dev.documents:
        log.info("Dev score, with each document labelled by a model trained without its fold:")
        print(reports.as_text(dev))
    else:
        log.info("No dev score: that takes labelled documents both inside and outside the recipe's dev folds.")
    log.info("Saved the model. Use it with: tlinker annotate IN OUT --model %s", options.out.resolve())
    return DONE
