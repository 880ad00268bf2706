import json
import re

import pytest
from samples import NEWS, timeml

from tlinker.view import files


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.read_text(encoding="utf-8"))[1])


def test_the_page_has_the_score_s_figures(cli, fast, tmp_path):
    for path in NEWS.iterdir():
        fast.annotate(path).write(tmp_path / "out" / f"{path.stem}.jsonl")
    assert cli("view", tmp_path / "out", "--gold", NEWS, "--out", tmp_path / "a.html")[0] == 0
    page, report = data_of(tmp_path / "a.html"), json.loads(cli("score", NEWS, tmp_path / "out", "--json")[1])
    cells = [(link["gold"], link["system"]) for each in page["documents"] for link in each["links"]]
    assert page["score"]["f1"] == report["f1"]
    assert {cell: cells.count(cell) for cell in cells} == {
        (gold, system): count for gold, row in report["confusion"].items() for system, count in row.items()
    }


def test_a_bad_file_is_named_and_the_others_are_shown(cli, tmp_path):
    (tmp_path / "good.tml").write_text(timeml("It [rained].", "ei1 BEFORE t0"))
    (tmp_path / "bad.tml").write_text("<TimeML>")
    status, _, err = cli("view", tmp_path, "--out", tmp_path / "a.html")
    page = data_of(tmp_path / "a.html")
    assert (status, "bad.tml:1" in err, "bad.tml:1" in page["problems"][0]) == (1, True, True)
    assert [each["name"] for each in page["documents"]] == ["good.tml"]


def test_damaged_opinions_cost_only_themselves(cli, fast, tmp_path):
    fast.annotate(NEWS / "ferry.tml").write(tmp_path / "a.xmi")
    damaged = re.sub(r'probabilities="[^"]*"', 'probabilities="x"', (tmp_path / "a.xmi").read_text())
    (tmp_path / "a.xmi").write_text(damaged)
    status, _, err = cli("view", tmp_path / "a.xmi", "--out", tmp_path / "a.html")
    assert (status, "opinions and points are damaged" in err) == (0, True)
    assert len(data_of(tmp_path / "a.html")["documents"][0]["links"]) == 16


@pytest.mark.parametrize(
    ("source", "out", "advice"), [("a.txt", "a.html", "tlinker extract"), ("a.tml", "a.tml", "ends in .html")]
)
def test_a_wrong_call_says_what_to_do(cli, tmp_path, source, out, advice):
    (tmp_path / source).write_text("It rained.")
    status, _, err = cli("view", tmp_path / source, "--out", tmp_path / out)
    assert (status, advice in err, (tmp_path / source).read_text()) == (2, True, "It rained.")


def test_too_much_for_a_page_is_refused_with_advice(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "It rained."}\n' * (files.MOST_DOCUMENTS + 1))
    status, _, err = cli("view", tmp_path / "a.jsonl", "--out", tmp_path / "a.html")
    assert (status, "View a subfolder" in err, (tmp_path / "a.html").exists()) == (2, True, False)


def test_a_result_writes_its_page_and_prints_its_timeline(fast, tmp_path):
    result = fast.annotate(NEWS / "ferry.tml")
    result.write(tmp_path / "a.html")
    (sheet,) = data_of(tmp_path / "a.html")["documents"]
    assert [link["label"] for link in sheet["links"]] == [link.label for link in result.links]
    assert " 1 The ferry had [left] the harbor" in str(result)
