import shutil
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from samples import timeml

import tlinker
from tlinker import pretrained
from tlinker.times.numbers import in_digits
from tlinker.times.resolution import Setting, resolve
from tlinker.times.values import is_impossible

FRIDAY = date(2013, 3, 22)
EXAMPLES = """
today | DATE 2013-03-22
the day before yesterday | DATE 2013-03-20
tomorrow evening | TIME 2013-03-23TEV
the night before | TIME 2013-03-21TNI
earlier today | DATE 2013-03-22
dawn | TIME 2013-03-22TMO
last winter | DATE 2012-WI
next winter | DATE 2013-WI
25/12/2012 | DATE 2012-12-25
a year and a half | DURATION P1Y6M
six days and two years | DURATION P2Y6D
a weekend | DURATION P2D
two weeks and three days | DURATION P17D
every other week | SET P2W
last night | TIME 2013-03-21TNI
next Monday morning | TIME 2013-03-25TMO
last Friday | DATE 2013-03-15
Tuesday of next week | DATE 2013-03-26
3:30 p.m. Thursday | TIME 2013-03-21T15:30
seven o'clock in the evening | TIME 2013-03-22T19:00
OCT. 9, 2011 | DATE 2011-10-09
the twenty-first of May 1998 | DATE 1998-05-21
2011-10-09 | DATE 2011-10-09
2024-03-05T14:32:07Z | TIME 2024-03-05T14:32
2024-03-05 09:10 | TIME 2024-03-05T09:10
March 3-5, 2010 | DATE 2010-03-03
3 to 5 March 2010 | DATE 2010-03-03
the 15th | DATE 2013-03-15
the 2nd of next month | DATE 2013-04-02
10/09/98 | DATE 1998-10-09
nineteen eighty-four | DATE 1984
last summer | DATE 2012-SU
July last year | DATE 2012-07
the third quarter of 2010 | DATE 2010-Q3
the week of March 6 | DATE 2013-W10
next year | DATE 2014
the 1990s | DATE 199
the nineteenth century | DATE 18
two weeks ago | DATE 2013-W10
three months from now | DATE 2013-06
a few years ago | DATE PAST_REF
now | DATE PRESENT_REF
the near future | DATE FUTURE_REF
a hundred and twenty days | DURATION P120D
two and a half years | DURATION P2Y6M
half an hour | DURATION PT30M
one day and 5 hours | DURATION P1DT5H
several weeks | DURATION PXW
the past two decades | DURATION P20Y
every two weeks | SET P2W
annually | SET P1Y
Tuesday nights | SET XXXX-WXX-2TNI
each March | SET XXXX-03
"""


@pytest.mark.parametrize(("words", "expected"), [line.split(" | ") for line in EXAMPLES.strip().splitlines()])
def test_the_table_of_examples(words, expected):
    assert " ".join(resolve(words, Setting(FRIDAY))) == expected


@pytest.mark.parametrize(
    ("tense", "month", "day"), [("past", "2012-11", "2013-03-18"), ("future", "2013-11", "2013-03-25")]
)
def test_tense_decides_the_year_and_the_week(tense, month, day):
    assert [resolve(words, Setting(FRIDAY, tense=tense)).value for words in ("November", "Monday")] == [month, day]


def test_an_earlier_time_of_the_text_is_counted_from():
    setting = Setting(FRIDAY).after("1969-07-20")
    assert [resolve(words, setting).value for words in ("the next day", "two years later")] == ["1969-07-21", "1971"]
    assert resolve("a year earlier", Setting(FRIDAY).after("2012-Q4")).value == "2011-Q4"
    assert [resolve(words, setting).value for words in ("14:40", "December")] == ["1969-07-20T14:40", "1969-12"]
    assert resolve("five minutes later", setting.after("1969-07-20T23:58")) == ("TIME", "1969-07-21T00:03")
    assert resolve("the next day", Setting(FRIDAY).after("1921")).value == "XXXX-XX-XX"


def test_a_given_type_yields_to_what_the_words_settle():
    asked = [
        ("next Monday morning", "DATE"),
        ("every two weeks", "DURATION"),
        ("the year", "DURATION"),
        ("the year", "DATE"),
    ]
    assert [resolve(words, Setting(FRIDAY), given).type for words, given in asked] == [
        "TIME",
        "SET",
        "DURATION",
        "DATE",
    ]


@pytest.mark.parametrize("words", ["April 31, 2010", "order 1972014", "25:61", "1500 BC", ""])
def test_no_value_is_invented(words):
    assert resolve(words, Setting(FRIDAY)) is None


def test_without_a_document_date_only_what_the_words_say_is_known():
    found = [resolve(words, Setting()).value for words in ("1921", "yesterday", "May 4", "last month")]
    assert found == ["1921", "XXXX-XX-XX", "XXXX-05-04", "XXXX-XX"]


def test_numbers_side_by_side_stay_apart():
    assert in_digits("two three day trips in two thousand and five") == "2 3 day trips in 2005"


WORDS = [*EXAMPLES.replace("|", "").split(), "0", "99999999999", "period", "later", "1.5", "quarters", "minutes"]
any_value = st.builds(
    resolve,
    st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join),
    st.builds(Setting, st.none() | st.dates()),
    st.sampled_from([None, "DATE", "TIME", "DURATION", "SET"]),
)


@given(any_value)
def test_any_words_give_a_possible_value_or_none(found):
    assert found is None or (found.value and not is_impossible(found.value))


@settings(max_examples=1000)
@given(any_value)
def test_every_value_passes_the_schema(data, found):
    if found:
        time = f'<TimeML><TIMEX3 tid="t1" type="{found.type}" value="{found.value}"/></TimeML>'
        etree.XMLSchema(file=data / "schema/tempeval3-timeml.xsd").assertValid(etree.fromstring(time))


def test_a_model_with_the_annotator_fills_missing_values_and_keeps_given_ones(tmp_path):
    recipe = shutil.copytree(pretrained.locate("fast"), tmp_path / "model") / "recipe.toml"
    recipe.write_text(recipe.read_text().replace('"arguments"', '"time-values"\n[[annotator]]\ntype = "arguments"'))
    text = "Prices fell in {November|}. They will fall in {November|}. It [ends] {April 31, 2010|} or {today|1999}."
    links = "t1 NONE t2, t3 NONE t4"
    result = tlinker.load(recipe.parent).annotate_string(timeml(text, links, date="2013-03-22T10:15"))
    assert [end.value for link in result.links for end in (link.source, link.target)] == [
        "2012-11",
        "2013-11",
        "",
        "1999",
    ]
    assert result.links[0].label == "BEFORE"
    assert '"April 31, 2010" names no time' in result.warnings[-1]
