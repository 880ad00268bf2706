"""tlinker annotate"""

import logging
from argparse import Namespace
from pathlib import Path

from tlinker.cli.common import DONE, SOME_FAILED, Commands, add_command, add_metric_option, add_model_options, counted
from tlinker.pretrained import DEFAULT_MODEL

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    parser = add_command(commands, "annotate", "label the temporal links of TimeML files", run)
    parser.add_argument("source", metavar="IN", type=Path, help="a TimeML file, or a folder to search for them")
    parser.add_argument(
        "out", metavar="OUT", type=Path, help="a folder that will mirror IN, or a .tml name for one file"
    )
    parser.add_argument(
        "--model", default=DEFAULT_MODEL, help="a bundled model or a model folder (default: %(default)s)"
    )
    parser.add_argument(
        "--keep-labels", action="store_true", help="fill only the unlabelled links, in agreement with the others"
    )
    parser.add_argument("--gold", metavar="DIR", type=Path, help="also score the output against these gold files")
    add_metric_option(parser, default=None)
    add_model_options(parser)


def run(options: Namespace) -> int:
    from tlinker.cli import reports
    from tlinker.eval.files import score_files
    from tlinker.pipeline import runner
    from tlinker.pipeline.model_folder import load, stored_recipe
    from tlinker.tml_io.folders import output_name

    jobs = runner.plan(options.source, options.out, protected=[options.gold] if options.gold else [])
    pipeline = load(options.model, stanza=options.stanza, encoder=options.encoder, device=options.device)
    summary = runner.run(pipeline, jobs, options.keep_labels)
    written = options.out if options.source.is_dir() else jobs[options.source]
    report = [f"Labelled {counted(summary.links, 'link')} in {counted(summary.documents, 'file')} -> {written}"]
    if summary.kept:
        report.append(f"{counted(summary.kept, 'label')} kept")
    if summary.unlabelled:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in summary.unlabelled.most_common())
        report.append(f"NONE for the links that this model does not label ({kinds})")
    if summary.replaced:
        report.append(f"{counted(summary.replaced, 'older file')} replaced")
    if summary.failed:
        report.append(f"{counted(len(summary.failed), 'file')} failed")
    log.info("%s", "; ".join(report))
    if options.gold and summary.documents:
        gold = options.gold
        if gold.is_dir() and not options.source.is_dir():
            gold /= output_name(Path(options.source.name))
        score = score_files(
            gold,
            written,
            failed={jobs[path] for path in summary.failed},
            metric=options.metric or stored_recipe(options.model).metric,
        )
        reports.log_problems(score)
        if score.documents:
            print(reports.as_text(score))
        if score.errors:
            return SOME_FAILED
    return SOME_FAILED if summary.failed else DONE
