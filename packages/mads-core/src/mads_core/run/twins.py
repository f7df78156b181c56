"""Markets that differ only in place. One is written, and the others take its work where their rules allow.

Whatever they cannot take is left unwritten, so that their own missions write it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mads_core.drafting.drafts import CampaignDraft, Drafts, PlannedCampaign
from mads_core.drafting.ids import with_ids
from mads_core.drafting.markets import moved_to
from mads_core.drafting.place_swap import PlaceSwap, differ_only_in_place
from mads_core.drafting.strategy import with_min_share
from mads_core.drafting.texts import Outdated, TextPlace
from mads_core.google.account import Account
from mads_core.issues import errors_in
from mads_core.missions.contexts import RunContext
from mads_core.rules.claims.facts import Facts
from mads_core.rules.claims.opinions import Opinions
from mads_core.rules.claims.questions import Questions
from mads_core.rules.claims.texts import drafted_texts
from mads_core.rules.strategy import planned_share_issues
from mads_core.run.refit import Refit, budgets_within
from mads_core.support.text import length
from mads_core.workspace.journal import PutOpinions, Rewrite, SendBack, SetDrafts, SetTwin
from mads_core.workspace.state import Workspace


def leads_of(markets: Iterable[Workspace]) -> dict[str, Workspace]:
    """By the name of each market that can take another's work, that other."""

    def rank(market: Workspace) -> tuple[int, ...]:
        places = market.input.market.places if market.input.market else ()
        # What fits with the longest name, and the least money, fits everywhere.
        longest = max((len(each.name) for each in places), default=0)
        return market.parent is None, len(places), -longest, market.input.budget.daily

    leads: list[Workspace] = []
    followed = {}
    for market in sorted(markets, key=rank):
        if lead := next((each for each in leads if differ_only_in_place(each.input, market.input)), None):
            followed[market.input.market_name] = lead
        else:
            leads.append(market)
    return followed


class Twin:
    def __init__(self, context: RunContext, lead: Workspace) -> None:
        self._context, self._store, self._rules, self._lead = context, context.store, context.rules, lead
        self._workspace, self._swap = context.store.workspace, PlaceSwap(lead.input, context.input)

    def take_work(self) -> None:
        lead, advertiser = self._lead, self._context.input
        own = tuple(each for each in lead.drafts.plan if not each.is_adopted)
        business = replace(lead.input.business, pages=self._swap(lead.input.business.pages))
        names = lead.drafts.names
        refit = Refit(
            replace(lead.input, business=business), advertiser, self._rules, Account(), names, names
        )
        theirs = refit.drafts(self._swap(lead.drafts.with_plan(own)))
        if not (self._context.drafts.plan or self._take_plan(theirs)):
            return
        self._take_wordings()
        self._store.commit(SetDrafts(self._with_groups(theirs)))
        # In another region, a text may be untrue in a way that no swap knows, as `Proudly Texan` is.
        places = (place for each in (lead.input, advertiser) if each.market for place in each.market.places)
        if len({each.region or each.name for each in places}) < 2:
            self._take_opinions()

    def _take_plan(self, theirs: Drafts) -> bool:
        advertiser, budget = self._context.input, self._context.input.budget
        least = sum(each.kind.least_budget(budget.currency) for each in theirs.plan)
        if not theirs.plan or least > budget.daily:
            return False
        money = budgets_within(budget, theirs.plan)
        named = [each for each in self._lead.drafts.plan if not each.is_adopted]
        plan = [
            replace(
                moved_to(each, self._lead.input, advertiser),
                id="",
                daily_budget=share,
                groups=own.groups,
                rationale=own.rationale,
            )
            for each, own, share in zip(named, theirs.plan, money, strict=True)
        ]
        drafts = Drafts(theirs.brand_kit).with_plan(
            with_ids(with_min_share(plan, advertiser), (), self._store.standing)
        )
        if errors_in([*self._rules.planning(drafts), *planned_share_issues(advertiser, drafts.plan, ())]):
            return False
        self._store.commit(SetTwin())
        self._store.commit(SetDrafts(drafts))
        return True

    def _with_groups(self, theirs: Drafts) -> Drafts:
        """Those that do not run yet."""
        drafts = self._context.drafts.copy()
        sources = _by_purpose(theirs.plan)
        for purpose, campaign in _by_purpose(drafts.plan).items():
            if source := sources.get(purpose):
                self._fill(drafts, campaign, source, theirs)
        return drafts

    def _fill(
        self, drafts: Drafts, campaign: PlannedCampaign, source: PlannedCampaign, theirs: Drafts
    ) -> None:
        draft, written = drafts.campaigns[campaign.id], theirs.campaigns[source.id]
        is_new = draft == CampaignDraft()
        draft.patterns = written.patterns | draft.patterns
        for group in campaign.groups:
            other = source.by_id.get(group.id)
            if (
                self._context.standing_group(campaign, group)
                or not other
                or other.entity_ids != group.entity_ids
            ):
                continue
            drafts.names |= {key: theirs.names[key] for key in group.entity_ids if key in theirs.names}
            if group.id in written.groups:
                draft.groups[group.id] = written.groups[group.id]
            elif group.id in written.asset_groups:
                draft.asset_groups[group.id] = written.asset_groups[group.id]
            if errors_in(self._rules.campaign(drafts, campaign, [group])):
                draft.groups.pop(group.id, None)
                draft.asset_groups.pop(group.id, None)
        if (
            is_new
            and written.assets is not None
            and not errors_in(self._rules.assets(campaign, written.assets, ()))
        ):
            draft.negatives, draft.assets = written.negatives, written.assets

    def _take_wordings(self) -> None:
        """Of what the input has outdated, and of what the other's auditor sent back."""
        theirs, ours, swap = self._lead.rewriting, self._workspace.rewriting, self._swap
        wordings: dict[tuple[object, ...], tuple[Outdated, str]] = {}
        for number in sorted(theirs.done, reverse=True):
            old, new = theirs.texts[number], swap(theirs.done[number])
            # A new wording may have been sent back in its turn.
            _, last = wordings.get((new, old.slot, old.items), (old, new))
            wordings[swap(old.text), old.slot, old.items] = old, last
        listed = {(each.text, each.slot, each.items) for each in ours.texts}
        places: defaultdict[tuple[object, ...], list[TextPlace]] = defaultdict(list)
        for each in (
            drafted_texts(self._context.drafts, self._rules.facts, lambda group: not group.is_adopted)
            if wordings
            else ()
        ):
            if (key := (each.text, each.slot, each.scope)) in wordings and key not in listed:
                places[key].append(each.place)
        more = (
            replace(wordings[key][0], text=swap(wordings[key][0].text), places=tuple(some))
            for key, some in places.items()
        )
        self._store.commit(SendBack(len(ours.texts), tuple(more)))
        taken = {
            number: found[1]
            for number, each in enumerate(self._workspace.rewriting.texts)
            if number not in ours.done and (found := wordings.get((each.text, each.slot, each.items)))
            if length(found[1]) <= max(each.slot.length, length(each.text))
        }
        self._store.commit(Rewrite(taken))

    def _take_opinions(self) -> None:
        lead, facts = self._lead, self._rules.facts
        theirs, ours = Opinions(Facts(lead.input), lead.opinions), Opinions(facts, self._workspace.opinions)
        readers = {
            (self._swap(question.text), question.scope): opinion.by
            for question, _ in (
                Questions(lead.drafts, Account(), theirs.facts).drafted() if lead.opinions else ()
            )
            if (opinion := theirs.of(question)) and not opinion.doubt
        }
        asked = Questions(self._context.drafts, self._store.standing, facts).drafted() if readers else ()
        given = {
            key: ours.given(each, readers[each.text, each.scope])
            for key, each in ours.unread(question for question, _ in asked).items()
            if (each.text, each.scope) in readers
        }
        self._store.commit(PutOpinions(given))


def _by_purpose(plan: Sequence[PlannedCampaign]) -> dict[tuple[object, ...], PlannedCampaign]:
    """People rename campaigns, so one is known by its kind, its intent and its place among those."""
    found: dict[tuple[object, ...], PlannedCampaign] = {}
    for each in (each for each in plan if not each.is_adopted):
        found[each.kind, each.intent, sum(key[:2] == (each.kind, each.intent) for key in found)] = each
    return found
