import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.github.commands import USAGE, Command, Verb, command_line, parse, without_commands
from reproducers.model import InputError


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/triage rerun", Command(Verb.RERUN)),
        ("Let us see.\r\n\r\n /Triage  RERUN \r\n", Command(Verb.RERUN)),
        ("/triage bisect", Command(Verb.BISECT)),
        ("/triage bisect v3.1.0 20240828.999", Command(Verb.BISECT, ("3.1.0", "20240828.999"))),
        ("/triage reduce --device=H100", Command(Verb.REDUCE, device="H100")),
        ("/triage bisect 16 17 \u2014device gpu", Command(Verb.BISECT, ("16", "17"), "gpu")),
        ("```\nlog\n```\n/triage ignore", Command(Verb.IGNORE)),
    ],
)
def test_as_people_type_them(body, command):
    assert parse(command_line(body)) == command


@pytest.mark.parametrize(
    "body",
    [
        "> /triage rerun",
        "Try `/triage rerun`",
        "````\n```\n/triage rerun\n````",
        "    /triage rerun",
        "/triaged",
    ],
)
def test_a_mention_is_no_command(body):
    assert not command_line(body)
    assert without_commands(body) == body


@pytest.mark.parametrize(
    "words", ["", "close", "bisect 3.1.0", "bisect a b", "rerun now", "ignore --device x"]
)
def test_wrong_usage(words):
    with pytest.raises(InputError):
        parse(f"/triage {words}")


@given(st.lists(st.sampled_from(["bisect", "--device", "3.1", "@all", "=", "rerun"]) | st.text(max_size=5)))
def test_an_error_never_repeats_the_users_text(words):
    try:
        assert parse(" ".join(["/triage", *words])).verb in Verb
    except InputError as error:
        assert str(error) == USAGE
