"""tlinker annotate"""

from argparse import Namespace

from tlinker.cli import model_runs
from tlinker.cli.common import Commands, add_command


def register(commands: Commands) -> None:
    parser = add_command(commands, "annotate", "label the temporal links of documents", run)
    model_runs.add_arguments(parser, "a TimeML, XMI or JSON Lines file, or a folder of them")
    parser.add_argument(
        "--keep-labels", action="store_true", help="fill only the unlabelled links, in agreement with the others"
    )


def run(options: Namespace) -> int:
    from tlinker.pipeline.annotation import annotating

    return model_runs.perform(
        annotating(options.model, options.stanza, options.encoder, options.device, options.keep_labels), options
    )
