from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.google.api.listings import IN_AD_GROUP
from mads_core.google.listings import PRODUCT_TYPES, Case, Listing, grown, is_whole, merged_trees


def branch(*values):
    return tuple(map(Case, PRODUCT_TYPES, values))


def verdicts(tree):
    return {leaf.name: "out" if leaf.is_excluded else leaf.max_cpc or "in" for leaf in tree}


branches = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(lambda values: branch(*values))
trees = st.dictionaries(branches, st.booleans(), max_size=5).map(lambda some: grown({(): False} | some))


def test_everything_else_goes_as_its_parent_does():
    tree = grown({(): True, branch("tea"): False, branch("tea", "green"): True})
    assert verdicts(tree) == {"tea > green": "out", "tea > everything else": "in", "everything else": "out"}


@given(trees, trees, trees)
def test_any_merge_gives_a_tree_that_google_takes(base, ours, theirs):
    assert is_whole(base)
    assert is_whole(merged_trees(base, ours, theirs))
    assert (merged_trees(base, base, theirs), merged_trees(base, ours, base)) == (theirs, ours)


def edited(tree, name, **changes):
    return tuple(replace(leaf, **changes) if leaf.name == name else leaf for leaf in tree)


@pytest.mark.parametrize(("change", "verdict"), [({"is_excluded": True}, "out"), ({"max_cpc": 50}, 50)])
def test_a_new_leaf_takes_a_persons_change_to_the_one_that_held_its_products(change, verdict):
    base = grown({(): False, branch("a"): False})
    drafted = grown({(): False, branch("a"): False, branch("b"): False, branch("c"): True})
    merged = merged_trees(base, edited(base, "everything else", **change), drafted)
    assert verdicts(merged) == {"a": "in", "b": verdict, "c": "out", "everything else": verdict}


def test_dividing_a_leaf_with_a_persons_bid_holds_up_no_other_change():
    base = grown({(): False, branch("a"): False, branch("b"): False})
    drafted = grown({(): False, branch("a", "x"): False, branch("b"): True})
    merged = merged_trees(base, edited(base, "a", max_cpc=50), drafted)
    assert verdicts(merged) == {"a > x": 50, "a > everything else": 50, "b": "out", "everything else": "in"}


@pytest.mark.parametrize(
    "leaves",
    [
        [branch("tea")],
        [branch("tea"), (Case("brand"),)],
        [branch("tea"), branch(""), branch("tea", "green"), branch("tea", "")],
    ],
)
def test_a_tree_with_a_gap_or_an_overlap_is_not_whole(leaves):
    assert not is_whole(list(map(Listing, leaves)))


def test_a_tree_divided_in_an_unknown_way_is_left_unread():
    def node(name, **more):
        return {"resourceName": name, "listingGroup": {"parentAdGroupCriterion": "root", **more}}

    root = {"resourceName": "root", "listingGroup": {}}
    nodes = [root, node("a", caseValue={"productBrand": {"value": "A"}}), node("b"), node("c")]
    assert IN_AD_GROUP.read(nodes) == ((), {})
    assert verdicts(IN_AD_GROUP.read(nodes[:3])[0]) == {"a": "in", "everything else": "in"}
