import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.support.printing import printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\0b\x1b[2J\x9b", r"a\x00b\x1b[2J\x9b"),
        ("failed\r\n::error::x", "failed\n\\x3a:error::x"),
        (" \t\u3000::stop-commands::x", " \t\u3000\\x3a:stop-commands::x"),
        ("50%\r::error::x", r"50%\x0d::error::x"),
        ("see ##[error]x ##vso[task.complete]", r"see #\x23[error]x #\x23vso[task.complete]"),
        ("\udc82.wav", r"\udc82.wav"),
    ],
)
def test_what_a_terminal_or_runner_would_obey_is_escaped(text, shown):
    assert printable(text) == shown


def test_ordinary_text_is_kept():
    text = "## 見出し\n\ttests/a.py::test_b C:\\voices\u3000👩\u200d🎤\n"
    assert printable(text) == text


@given(st.lists(st.sampled_from([*":#[ \r\n\0\x1b\x85\u2028\udc80a", "::", "##["])).map("".join))
def test_any_text_becomes_safe_in_one_call(text):
    shown = printable(text)
    assert printable(shown) == shown == shown.encode().decode()
    assert "##[" not in shown
    for line in shown.split("\n"):
        assert line.isprintable()
        assert not line.lstrip().startswith("::")
