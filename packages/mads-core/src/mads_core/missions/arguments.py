"""The arguments that describe a Search ad group, and their way to and from a draft."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Protocol

from pydantic import Field

from mads_core.agent.tools import Arguments, one_of
from mads_core.drafting.drafts import GroupDraft, KeywordSpec
from mads_core.google import limits
from mads_core.google.account import Keyword, Match
from mads_core.google.pins import POSITIONS, position_of
from mads_core.issues import Issue, error
from mads_core.missions.briefs import amount, without_empty
from mads_core.support.money import LARGEST_AMOUNT, Cents, smallest_unit, to_cents
from mads_core.support.text import normalize, tidy, trim


class KeywordArguments(Arguments):
    text: str
    match: Literal["phrase", "exact"]


class ExtraArguments(Arguments):
    text: str
    match: Literal["phrase", "exact", "broad"] = Field(description="One of rules.match_types")
    cpc: float | None = Field(
        None, description="Its own bid, also if a variant gives this keyword. Rarely needed"
    )


class KeywordSpecArguments(Arguments):
    variants: list[str] | None = Field(
        None,
        description=f"{limits.VARIANTS} ways in which people type the subject. For one catalog item whose "
        "name and aliases will do, leave it out, and the paths too: code supplies both",
    )
    modifiers: list[str] = Field([], description=f"{limits.MODIFIERS} words, each put AFTER every variant")
    prefixes: list[str] = Field([], description=f"{limits.PREFIXES} words, each put BEFORE every variant")
    exact_heads: bool = Field(True, description="Also add each variant as exact match")
    extra: list[ExtraArguments] = Field([], description=f"{limits.EXTRA_KEYWORDS} keywords taken as written")


class AdArguments(Arguments):
    headlines: list[str] = Field(description=str(limits.GROUP_HEADLINES))
    descriptions: list[str] = Field(description=str(limits.GROUP_DESCRIPTIONS))
    path1: str = Field("", description=f"Shown after the domain; at most {limits.PATH} characters")
    path2: str = Field("", description="Likewise; needs path1")


class PinArguments(Arguments):
    text: str = Field(description="One of the ad's texts, to the letter")
    position: Annotated[str, one_of(POSITIONS)]


class PinnedAdArguments(AdArguments):
    pins: list[PinArguments] = Field([], description="Only on request: code pins the subject")


class SecondAdArguments(Arguments):
    headlines: list[str]
    descriptions: list[str]


SECOND_AD = "Only on request: another ad to compare, with counts as in rsa. Code adds the subject and the kit"


class GroupArguments(Arguments):
    default_cpc: float = Field(description="In currency units, at most budget.max_cpc")
    cpc_rationale: str = Field("", description="A few words on why, for the report")
    keywords: KeywordSpecArguments
    negatives: list[KeywordArguments] = Field([], description="For this group only; usually none")
    rsa: AdArguments


def trimmed(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(trim, texts))


def keywords_from(arguments: Iterable[KeywordArguments]) -> tuple[Keyword, ...]:
    return tuple(Keyword(normalize(each.text), Match(each.match)) for each in arguments)


def money_from(amount: float, currency: str, code: str, path: str) -> tuple[Cents, list[Issue]]:
    """The amount in cents. If it is not valid money, the nearest that is, so that other rules still run."""
    try:
        return to_cents(amount, currency), []
    except ValueError as problem:
        step, bounded = smallest_unit(currency), min(max(amount, 0), LARGEST_AMOUNT)
        return max(round(bounded * 100 / step), 1) * step, [error(code, path, str(problem))]


class _GroupParts(Protocol):
    @property
    def default_cpc(self) -> float | None: ...
    @property
    def cpc_rationale(self) -> str | None: ...
    @property
    def keywords(self) -> KeywordSpecArguments | None: ...
    @property
    def negatives(self) -> list[KeywordArguments] | None: ...
    @property
    def rsa(self) -> AdArguments | None: ...


def group_fields(args: _GroupParts, currency: str) -> tuple[dict[str, Any], list[Issue]]:
    """The fields of a `GroupDraft` that the arguments give."""
    fields: dict[str, Any] = {}
    issues: list[Issue] = []
    if args.default_cpc is not None:
        fields["default_cpc"], issues = money_from(args.default_cpc, currency, "E11", "default_cpc")
    if args.cpc_rationale is not None:
        fields["cpc_rationale"] = tidy(args.cpc_rationale)
    if spec := args.keywords:
        variants, modifiers = tuple(spec.variants or ()), tuple(spec.modifiers)
        extra = []
        for index, each in enumerate(spec.extra):
            path = f"keywords.extra[{index}].cpc"
            bid, bad_money = (None, []) if each.cpc is None else money_from(each.cpc, currency, "E11", path)
            extra.append(Keyword(normalize(each.text), Match(each.match), bid))
            issues += bad_money
        fields["keywords"] = KeywordSpec(
            variants, modifiers, spec.exact_heads, tuple(extra), tuple(spec.prefixes)
        )
    if args.negatives is not None:
        fields["negatives"] = keywords_from(args.negatives)
    if ad := args.rsa:
        fields |= {"headlines": trimmed(ad.headlines), "descriptions": trimmed(ad.descriptions)}
        fields |= {"path1": trim(ad.path1), "path2": trim(ad.path2)}
    return fields, issues


def option_fields(ad: PinnedAdArguments | None, second: SecondAdArguments | None) -> dict[str, Any]:
    """The fields that a group has and a pattern has not."""
    fields: dict[str, Any] = {}
    if ad:
        fields["pins"] = tuple(POSITIONS[each.position]._replace(text=trim(each.text)) for each in ad.pins)
    if second:
        fields |= {
            "second_headlines": trimmed(second.headlines),
            "second_descriptions": trimmed(second.descriptions),
        }
    return fields


def keywords_as_arguments(keywords: Iterable[Keyword]) -> list[dict[str, Any]]:
    return [
        {"text": each.text, "match": each.match} | without_empty({"cpc": amount(each.max_cpc)})
        for each in keywords
    ]


def group_as_arguments(group: GroupDraft) -> dict[str, Any]:
    """The arguments that would write this again."""
    spec = group.keywords
    keywords = {
        "variants": spec.variants,
        "modifiers": spec.modifiers,
        "prefixes": spec.prefixes,
        "extra": keywords_as_arguments(spec.extra),
    }
    pins = [{"text": pin.text, "position": position_of(pin)} for pin in group.pins]
    texts = {"headlines": group.headlines, "descriptions": group.descriptions}
    return without_empty(
        {
            "default_cpc": amount(group.default_cpc),
            "cpc_rationale": group.cpc_rationale,
            "keywords": without_empty(keywords) | ({} if spec.exact_heads else {"exact_heads": False}),
            "negatives": keywords_as_arguments(group.negatives),
            "rsa": without_empty(texts | {"path1": group.path1, "path2": group.path2, "pins": pins}),
            "second_rsa": without_empty(
                {"headlines": group.second_headlines, "descriptions": group.second_descriptions}
            ),
        }
    )
