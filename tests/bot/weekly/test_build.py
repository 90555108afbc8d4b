import random
from collections import Counter
from dataclasses import replace
from datetime import timedelta

from bot.weekly.build import build
from bot.weekly.matrix import COLUMNS, marks, matrices
from db.history import Case
from db.scope import Scope
from db.verdicts import save, set_open
from reproducers.model import Duplicate, Finding, Observation, Outcome, Reason, Status, Verdict
from tests.bot.weekly.samples import AFTER, BEFORE, DURING, NEEDS_IR, WEEK, history, signature, thread


def report(engine, week=WEEK, **scope):
    return build(engine, week, Scope(**scope), AFTER)


def listed(built):
    return {
        section.id: [int(entry.key.partition("#")[2]) for entry in section.entries]
        for section in built.actions
        if section.total
    }


def twin_of(*numbers):
    others = tuple(Duplicate(f"iree-org/iree#{number}", "Twin", "Same signature.") for number in numbers)
    return history("ff", duplicates=others)


def test_each_issue_lands_under_what_to_do_about_it(engine):
    wrong_values = (Finding("wrong-values", "Its values are wrong.", is_problem=True),)
    stories = {
        1: (history("fp"), history("fppf")),
        2: (None, history("ppf")),
        3: (history("pf"), history("pff")),  # A regression that was last week's news.
        4: (history("ff"), history("ffp")),
        5: (history("fp"), history("fpp")),
        6: (history("ff"), history("ffp", findings=wrong_values)),
        7: (history("ff"), history("ffo")),
        8: (None, NEEDS_IR),
        9: (None, replace(NEEDS_IR, reason=Reason.NO_BUG_REPORT)),
        10: (None, history("ff")),
    }
    for number, (earlier, later) in stories.items():
        if earlier:
            save(engine, thread(number), earlier, BEFORE)
        save(engine, thread(number), later, DURING)

    built = report(engine)

    assert listed(built) == {
        "came-back": [1],
        "regressions": [2],
        "fixed": [4, 5],
        "changed": [7, 6],
        "needs-reproducer": [8],
    }
    came_back, fixed = built.actions[0].entries[0], built.actions[2]
    assert came_back.range == came_back.edge.builds == ("3.2.0", "3.3.0")
    assert came_back.edge.suspects
    assert came_back.summary == "Introduced between 3.2.0 and 3.3.0; fails on 3.3.0."
    assert [entry.is_new for entry in fixed.entries] == [True, False]
    assert [entry.key[-2:] for entry in built.oldest.entries] == ["#1", "#2", "#3", "10"]


def test_closed_issues_are_listed_only_when_a_recheck_finds_them_failing(engine):
    save(engine, thread(1, is_open=False), history("fp"), BEFORE)
    save(engine, thread(1, is_open=False), history("fpf"), DURING)
    save(engine, thread(2, is_open=False), history("fp"), DURING)
    save(engine, thread(3), history("ss"), BEFORE)
    save(engine, thread(3, is_open=False), history("pf"), DURING)

    built = report(engine)

    assert listed(built) == {"came-back": [1]}
    assert not built.actions[0].entries[0].is_open
    assert built.oldest.total == 0


def test_a_past_week_is_untouched_by_what_happens_from_its_last_instant_on(engine):
    save(engine, thread(1), history("pf"), DURING)
    save(engine, thread(2), history("fp"), WEEK.end - timedelta(microseconds=1))
    then = report(engine)

    save(engine, thread(1), history("pfp"), WEEK.end)
    set_open(engine, thread(2).key, False, AFTER)
    save(engine, thread(3), NEEDS_IR, AFTER)

    assert report(engine) == then
    assert listed(then) == {"regressions": [1], "fixed": [2]}
    following = report(engine, WEEK.plus(1))
    assert listed(following) == {"fixed": [1], "needs-reproducer": [3]}
    assert (then.is_finished, following.is_finished) == (True, False)


def test_counts_agree_with_a_replay_of_random_histories(engine):
    chance, log = random.Random(7), []
    for hour in range(0, 24 * 28, 6):
        verdict = history("".join(chance.choices("pfos", k=3)), signature(category=chance.choice("abc")))
        log.append((WEEK.plus(-2).start + timedelta(hours=hour), chance.randrange(1, 30), verdict))
        save(engine, thread(log[-1][1]), verdict, log[-1][0])

    def standing(moment):
        return {number: verdict for at, number, verdict in log if at < moment}.values()

    built = report(engine)

    for side, moment in (("now", WEEK.end), ("before", WEEK.start)):
        failing = [verdict for verdict in standing(moment) if verdict.status is Status.REPRODUCES]
        statuses, classes = (
            Counter({count.name: getattr(count, side) for count in counts})
            for counts in (built.statuses, built.classes)
        )
        assert statuses == Counter(verdict.status for verdict in standing(moment))
        assert classes == Counter(verdict.signature.category for verdict in failing)
    assert len(built.trend) == 12
    for back, counts in enumerate(reversed(built.trend)):
        assert Counter(counts.statuses) == Counter(v.status for v in standing(WEEK.plus(-back).end))


def test_duplicates_that_name_each_other_are_listed_once(engine):
    for number, others in {1: (2, 3), 2: (1, 3), 3: (1, 2), 4: (99,)}.items():
        save(engine, thread(number), twin_of(*others), DURING)
    assert listed(report(engine)) == {"duplicates": [3]}


def test_health_names_what_blocks_most_issues(engine):
    save(engine, thread(1), history("ss", unknown_syntax="old.rare"), BEFORE)
    for number in (2, 3):
        save(engine, thread(number), history("ss", unknown_syntax="old.common", gaps=("3.5.0",)), DURING)
    save(engine, thread(4), history("fp"), DURING)
    save(engine, thread(5), NEEDS_IR, DURING)

    health = report(engine).health

    assert health.summary == "Inconclusive: 3 of 4 with IR, or 75% (100% the week before)."
    assert [(count.name, count.now) for count in health.unknown_syntax] == [
        ("old.common", 2),
        ("old.rare", 1),
    ]
    assert [(count.name, count.now) for count in health.missing_builds] == [("iree 3.5.0", 2)]


def test_a_new_build_or_a_feature_request_leaves_a_week_quiet(engine):
    save(engine, thread(1), history("pf"), BEFORE)
    save(engine, thread(1), history("pff"), DURING)
    save(engine, thread(2), replace(NEEDS_IR, reason=Reason.NO_BUG_REPORT), DURING)
    assert report(engine).is_quiet

    save(engine, thread(1), history("pffs"), DURING)
    assert not report(engine).is_quiet


def test_long_lists_are_cut_but_still_counted(engine):
    for number in range(1, 13):
        save(engine, thread(number), history("fp"), DURING)
    as_news, as_backlog = (report(engine, week).actions[2] for week in (WEEK, WEEK.plus(1)))
    assert (as_news.total, len(as_news.entries), len(as_news.more)) == (12, 10, 2)
    assert (as_backlog.total, len(as_backlog.entries), len(as_backlog.more)) == (12, 5, 7)


def test_a_pull_request_is_counted_but_calls_for_nothing(engine):
    save(engine, thread(1, is_pull_request=True), history("fp"), DURING)
    built = report(engine)
    assert (built.issues.now, listed(built)) == (1, {})


def test_one_repository_is_chosen_in_any_letter_case(engine):
    save(engine, thread(1), history("pf"), DURING)
    save(engine, thread(2, repo="llvm/llvm-project"), history("pf"), DURING)
    assert listed(report(engine, repo="LLVM/llvm-project")) == {"regressions": [2]}


def test_the_matrix_marks_edges_and_claims_nothing_of_builds_not_tried():
    [matrix] = matrices([Case("a", "", None, history("p.f.f.ps")), Case("b", "", None, history("pppppppf"))])
    assert list(marks(matrix.rows[0], matrix.builds)) == [
        *("pass", "untried", "introduced", "between", "fail", "untried", "fixed", "skip")
    ]


def test_a_wide_matrix_keeps_its_edges_and_the_order_of_builds():
    names = ["3.0.0", "local", *(f"3.1.0rc2025{day:04}" for day in range(100))]
    swept = Verdict(
        Status.NOT_REPRODUCED, "iree", timeline=tuple(Observation(n, Outcome.PASS) for n in names)
    )
    [matrix] = matrices([Case("a", "", None, swept), Case("b", "", None, history("p....pf"))])
    assert len(matrix.builds) == COLUMNS
    assert matrix.builds[:2] + matrix.builds[-3:] == ("3.0.0", "local", names[-1], "3.5.0", "3.6.0")
