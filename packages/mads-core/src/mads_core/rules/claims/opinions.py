"""What an auditor is shown for a text, and what it said. An opinion lasts while those facts do."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal, NamedTuple

from mads_core.google.account import Campaign, Group
from mads_core.issues import Issue, warning
from mads_core.rules.claims import sources
from mads_core.rules.claims.facts import BUSINESS, Facts
from mads_core.rules.claims.lookup import ItemLookup
from mads_core.rules.claims.questions import Question
from mads_core.rules.claims.sources import Source
from mads_core.rules.claims.texts import StandingText
from mads_core.rules.findings import at, placed
from mads_core.support.text import quoted

# Of more items than this, a text is shown with those that it seems to speak of.
_MOST_ITEMS = 8


@dataclass(frozen=True, slots=True)
class Opinion:
    """`facts` is a digest of those that were shown, and `items` are the ones picked for the text.

    A `doubt` says what is unsupported. Without `by`, nobody has read the text: it is older than the auditor,
    and waits until its facts change.
    """

    facts: str
    by: str = ""
    doubt: str = ""
    items: tuple[str, ...] = ()


class Evidence(NamedTuple):
    """The facts for a text besides the business's. prompts/auditor.md explains each `kind`."""

    kind: Literal["about", "about_each", "catalog", "also_sold"]
    sources: tuple[Source, ...]
    picked: tuple[str, ...] = ()


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode("utf-8", "replace"), digest_size=8).hexdigest()


def key_of(question: Question) -> str:
    return _digest(question.text, question.pattern or question.scope)


class Opinions:
    """A view of the `stored` ones, by `key_of`, in the light of the present facts."""

    def __init__(self, facts: Facts, stored: Mapping[str, Opinion]) -> None:
        self.facts, self.stored = facts, stored
        self._business = _digest(facts.business)
        self.lookup = ItemLookup(facts)
        self._in_common: dict[str, Source] = {}

    def of(self, question: Question) -> Opinion | None:
        """None if the text is new, or its facts have changed."""
        if (opinion := self.stored.get(key_of(question))) is None:
            return None
        # Another item cannot make a supported text false, but may bear out a doubted one.
        evidence = self.evidence(question, None if opinion.doubt else opinion.items)
        return opinion if opinion.facts == _digest(self._business, evidence.sources) else None

    def unread(self, questions: Iterable[Question]) -> dict[str, Question]:
        return {key: each for key, each in {key_of(q): q for q in questions}.items() if not self.of(each)}

    def given(self, question: Question, by: str = "", doubt: str = "") -> Opinion:
        evidence = self.evidence(question)
        return Opinion(_digest(self._business, evidence.sources), by, doubt, evidence.picked)

    def evidence(self, question: Question, picked: tuple[str, ...] | None = None) -> Evidence:
        text, scope, pattern = question
        if pattern:
            if pattern not in self._in_common:
                self._in_common[pattern] = sources.in_common(self.facts.items(scope))
            return Evidence("about_each", (self._in_common[pattern],))
        if scope and len(scope) <= _MOST_ITEMS:
            return Evidence("about", tuple(self.facts.items(scope)))
        picked = self.lookup.items_in(text, scope) if picked is None else picked
        items = self.facts.items(tuple(filter(self.lookup.is_on_sale, picked)))
        if scope == BUSINESS:
            return Evidence("also_sold", tuple(Source(each.name, (), each.labels) for each in items), picked)
        return Evidence("catalog", tuple(items), picked)

    def warnings(self, asked: Iterable[tuple[Question, StandingText]]) -> Iterator[Issue]:
        """One for each doubted text in a campaign. It is only an opinion, so it blocks nothing."""
        said = set()
        for question, (node, field, text, _) in asked:
            where = (node.address[:1], text)
            if where not in said and (opinion := self.of(question)) and opinion.doubt:
                said.add(where)
                message = (
                    f"{quoted(text)} is not borne out, says the auditor: {opinion.doubt}. "
                    "Change the text, or add the fact to your input"
                )
                owners = [each for each in node.owners if isinstance(each, Campaign | Group)]
                yield from placed(at(node.entity, [warning("W41", field, message, text)]), *owners)
