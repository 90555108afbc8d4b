import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine.text import mask, unmask
from rules.tokens import MAX_NESTING, NestingError, check_nesting, skip_brackets, split_list, tokenize

PIECES = [
    *'()[]{}<>",\\\n\r /%#!@^=-.:x1é\x01\x0b\x1c',
    "//",
    "->",
    ">=",
    "<=",
    "dense<",
    "spv.",
    "0x",
    "1" * 2001,
]
noise = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=40)


def test_kinds():
    source = '%0#1 = spv.IAdd "a // b" @f, 1.5e-3 -> !t.x // "c"'
    assert [(token.kind, token.text) for token in tokenize(source) if token.kind != "space"] == [
        ("value", "%0#1"),
        ("punctuation", "="),
        ("name", "spv.IAdd"),
        ("string", '"a // b"'),
        ("name", "@f"),
        ("punctuation", ","),
        ("number", "1.5e-3"),
        ("punctuation", "->"),
        ("name", "!t.x"),
        ("comment", '// "c"'),
    ]


@given(noise)
def test_tokens_join_to_the_text(text):
    tokens = list(tokenize(text))
    assert "".join(token.text for token in tokens) == text
    assert all(text.startswith(token.text, token.start) for token in tokens)


@given(noise)
def test_masking_loses_nothing(text):
    assert unmask(mask(text), text) == text


@given(noise)
def test_a_bracket_ends_at_its_own_kind(text):
    end = skip_brackets("(" + text, 0)
    assert end is None or ("(" + text)[end - 1] == ")"


@pytest.mark.parametrize(
    "group",
    [
        "<(d0) -> (d0)>",
        "<(d0) : (d0 - 1 >= 0, d0 <= 4)>",
        '{a = "}", b = "\\"}"}',
        "(a // )\n)",
        "<tensor<4xvector<2xf32>>>",
    ],
)
def test_brackets_skip_arrows_comparisons_strings_and_comments(group):
    assert skip_brackets(group + "> rest)", 0) == len(group)


@pytest.mark.parametrize("text", ["(a", "(a]", "a()", "", "<= 1>"])
def test_no_closing_bracket(text):
    assert skip_brackets(text, 0) is None


def test_split_list():
    assert split_list(' a, f(b, c), "d,e", m<(i, j) -> (j)> ') == [
        "a",
        "f(b, c)",
        '"d,e"',
        "m<(i, j) -> (j)>",
    ]
    assert split_list(" ") == []


def test_nesting_limit():
    check_nesting(("[" * MAX_NESTING + "]" * MAX_NESTING + " -> >= ") * 500)
    for code in ("[" * (MAX_NESTING + 1), "]" * 1000 + "(" * 1000, ("{" + " " * 1000) * 1000):
        with pytest.raises(NestingError, match=str(MAX_NESTING)):
            check_nesting(code)
