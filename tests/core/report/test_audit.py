from mads_core.google.account import Account
from mads_core.issues import error, warning
from mads_core.report.audit import TOPICS, audit_of
from mads_core.rules import RULES


def test_every_rule_has_one_topic():
    assert sorted(code for *_, codes in TOPICS for code in codes.split()) == sorted(RULES)


def test_findings_stand_by_urgency_under_headings_for_a_client():
    issues = [
        *(warning(code, "", "it is so") for code in ("W04", "W31", "W30", "W40")),
        error("E41", "", "no"),
    ]
    themes = audit_of("account.csv", Account(), issues, None, (), None).themes
    assert [(each.link, [group.code for group in each.groups]) for each in themes] == [
        ("Repair", ["E41", "W40"]),
        ("Leaks", ["W30, W31"]),
        ("Improve", ["W04"]),
    ]
    assert themes[0].groups[1].meaning == "Disapproved by Google"
