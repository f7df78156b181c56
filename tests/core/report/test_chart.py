from mads_core.report.chart import Slice, split


def test_slices_follow_each_other_and_skip_empty_parts():
    assert split([("a", 100), ("none", 0), ("b", 300)]) == (
        Slice("a", 100, 0, 0.25, 25),
        Slice("b", 300, 0.25, 0.75, 75),
    )


def test_the_smallest_of_many_parts_share_a_slice():
    slices = split((str(amount), amount) for amount in range(1, 9))
    assert [(each.label, each.amount) for each in slices[-2:]] == [("4", 4), ("All others", 6)]


def test_percents_add_up_to_a_hundred():
    assert [each.percent for each in split([("a", 1), ("b", 1), ("c", 1)])] == [34, 33, 33]
