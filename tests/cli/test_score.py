import json
import shutil
import subprocess
import sys

import pytest
from samples import NEWS, timeml


@pytest.fixture
def system(tmp_path):
    folder = shutil.copytree(NEWS, tmp_path / "system")
    story = folder / "ferry.tml"
    story.write_text(story.read_text().replace('"l2" relType="AFTER"', '"l2" relType="ENDS"'))
    return folder


@pytest.mark.parametrize(
    ("gold", "name", "figures"),
    [
        ("corpora/tempeval3/te3-platinum", "ning-2017-relation-only", "67.2406\t69.0909\t65.4867"),
        ("corpora/tempeval3/te3-platinum", "ning-2017-task-c", "40.2624\t35.5236\t46.4602"),
        ("scorer/systems/toolkit-sample-gold", "toolkit-sample-system", "38.5983\t36.2963\t41.2121"),
    ],
)
def test_published_scores_to_the_last_digit(cli, data, gold, name, figures):
    status, out, _ = cli("score", data / gold, data / "scorer/systems" / name, "--toolkit")
    assert status == 0
    assert out.split("\n")[3] == f"\t\t{figures}\t"


def test_toolkit_lines(cli):
    assert cli("score", NEWS, NEWS, "--toolkit")[1] == (
        "=== Temporal Awareness Score ===\n\nTemporal Score\tF1\tP\tR\n\t\t100.0\t100.0\t100.0\t\n"
        "Overall Temporal Awareness Score (F1 score): 100.0\n\n"
    )


def test_json(cli, system):
    report = json.loads(cli("score", NEWS, system, "--json", "--closure", "exact", "--against", NEWS)[1])
    counts = report["documents"].values()
    assert list(report["documents"]) == ["bakery.tml", "bridge.tml", "ferry.tml"]
    assert report["precision"] == sum(c["system_correct"] for c in counts) / sum(c["system_total"] for c in counts)
    assert report["recall"] == sum(c["gold_found"] for c in counts) / sum(c["gold_total"] for c in counts)
    assert "closure:exact" in report["signature"]
    assert report["confusion"]["AFTER"]["ENDS"] == 1
    assert report["against"]["difference"] == pytest.approx(report["f1"] - 1)


def test_text_has_kinds_confusion_and_the_paired_test(cli, system):
    _, out, _ = cli("score", NEWS, system, "--confusion", "--against", NEWS)
    for expected in (
        "95% interval",
        "event-DCT",
        "gold \\ system",
        "The other system has F1 100.00",
        "closure:official",
    ):
        assert expected in out


def test_a_missing_system_file_is_named_and_costs_recall(cli, system):
    (system / "ferry.tml").unlink()
    status, out, err = cli("score", NEWS, system, "--json")
    assert status == 1
    assert "ferry.tml: missing" in err
    assert json.loads(out)["precision"] == 1 > json.loads(out)["recall"]


@pytest.mark.parametrize("arguments", [["--help"], ["annotate", "--help"], ["score", NEWS, NEWS]])
def test_help_and_score_import_no_model_library(arguments):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tlinker", *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "argparse" in imported
    assert not imported & {"torch", "stanza", "transformers"}


def test_a_second_system_must_cover_the_same_documents_and_its_problems_count(cli, system):
    assert cli("score", NEWS, system, "--against", NEWS / "ferry.tml")[0] == 2
    (system / "ferry.tml").unlink()
    assert "Take care: scoring gave 1 error" in cli("score", NEWS, NEWS, "--against", system)[1]


def test_the_entity_scores_are_the_toolkit_s(cli, data):
    gold, system = (data / f"scorer/systems/toolkit-sample-{side}" for side in ("gold", "system"))
    found = json.loads(cli("score", gold, system, "--entities", "--json")[1])["entities"]
    events = {"strict": 87.22, "relaxed": 87.22, "class": 81.94, "tense": 44.05, "aspect": 77.53}
    times = {"strict": 87.5, "relaxed": 93.75, "type": 93.75, "value": 50.0}
    expected = {
        f"{kind} {name}": f1 for kind, each in (("event", events), ("time", times)) for name, f1 in each.items()
    }
    assert {name: round(100 * each["f1"], 2) for name, each in found.items()} == expected


def test_a_time_that_only_overlaps_gold_counts_as_relaxed(cli, tmp_path):
    (tmp_path / "gold.tml").write_text(timeml("It [rained] {last May|2019-05} and [hailed]."))
    (tmp_path / "mine.tml").write_text(timeml("It [rained] last {May|2020-05} and hailed."))
    rows = [
        line.split() for line in cli("score", tmp_path / "gold.tml", tmp_path / "mine.tml", "--entities")[1].split("\n")
    ]
    assert ["event", "class", "100.00", "50.00", "66.67"] in rows
    assert [row[-1] for row in rows if row[:1] == ["time"]] == ["0.00", "100.00", "100.00", "0.00"]
