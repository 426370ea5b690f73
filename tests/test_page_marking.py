"""Which words of a script and its transcript the page marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.reports.html.marking import marked
from harness.reports.html.statements import Statement

BRACKETS = {"plain": "{}", "fault": "[{}]", "remark": "({})"}


def statement(*words, tone="fault"):
    return Statement("transcript", "transcript", "", tone, words=words)


def drawn(script, heard, *statements):
    sides = marked(script, heard, statements)
    return tuple("".join(BRACKETS[tone].format(text) for text, tone in side) for side in sides)


@pytest.mark.parametrize(
    ("words", "script", "heard"),
    [
        (("開け", "閉め"), "窓を[開け]て。", "まどを[閉め]て"),
        (("さま", ""), "お客さまと、お子[さま]です。", "お客様と、お子です。"),
        (("は", "が"), "私は、これ[は]好きではない。", "私は、これ[が]好きではない。"),
        (("a", "the"), "An apple and [a] pear, a plum.", "an apple and [the] pear, a plum"),
        (("", "now"), "Now open it.", "now open it [now]"),
        (("よみ", "ちがい"), "読みです。", "[ちがい]です。"),  # the script holds no such reading
    ],
)
def test_the_occurrence_that_differs_is_marked(words, script, heard):
    plain = (text.replace("[", "").replace("]", "") for text in (script, heard))
    assert drawn(*plain, statement(words)) == (script, heard)


def test_a_difference_is_marked_once_however_many_rules_count_it():
    lost, doubt = statement(("go", "")), statement(("on", "in"), tone="remark")
    assert drawn("go on and go", "in and go", lost, lost, doubt) == (
        "[go] (on) and go",
        "(in) and go",
    )
    assert drawn("go and go", "and", statement(("go", ""), ("go", "")))[0] == "[go] and [go]"


TEXTS = st.text("abİ 窓.(", max_size=12)


@given(TEXTS, TEXTS, st.lists(st.tuples(TEXTS, TEXTS), max_size=3))
def test_marking_keeps_both_texts_whole(script, heard, words):
    sides = marked(script, heard, [statement(*words)])
    assert ["".join(text for text, _ in side) for side in sides] == [script, heard]
