"""Rules on assets. Their texts are checked as each kind declares them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from mads_core.google import limits
from mads_core.google.account import SearchAd
from mads_core.google.assets import Asset, Call, Callout, Sitelink, Snippet
from mads_core.google.entity import Entity, Hold
from mads_core.google.limits import Span, Texts
from mads_core.google.phones import call_to
from mads_core.google.places import country_with_code, country_with_name
from mads_core.google.snippets import SNIPPET_HEADERS, is_unknown_header
from mads_core.google.walk import enabled, of_type, texts_of
from mads_core.input.model import Input
from mads_core.issues import Issue, error, warning
from mads_core.rules.claims.facts import EVERYTHING
from mads_core.rules.findings import at, count_issues, url_issues
from mads_core.rules.plan import unknown_url_issues
from mads_core.rules.proofreader import Proofreader
from mads_core.support.text import counted, normalize, quoted
from mads_core.support.urls import normalize_url


def assets_issues(
    assets: Sequence[Asset],
    ads: Iterable[SearchAd],
    languages: Sequence[str],
    reader_for: Callable[[Entity], Proofreader],
) -> list[Issue]:
    """The assets of one level, and the ads that they may show beside."""
    serving = enabled(assets)
    beside = (*ads, *of_type(Sitelink, serving)) if of_type(Callout, assets) else ()
    said = set(map(normalize, {text for each in beside for text in texts_of(each)}))
    first: dict[tuple[str, str | None], Asset] = {}
    issues = []
    for path, asset in _with_paths(assets):
        if Hold.NOT_ON_SALE in asset.holds and asset.is_generated:
            continue
        found = [*_text_issues(reader_for(asset), path, asset), *_own_issues(path, asset, said, languages)]
        if asset in serving:
            found += _twin_issues(path, asset, first)
        issues += at(asset, found)
    return issues


def _with_paths(assets: Iterable[Asset]) -> Iterator[tuple[str, Asset]]:
    """Each with its path in the arguments of `set_assets`."""
    seen: Counter[str] = Counter()
    for asset in assets:
        yield f"{asset.type}s[{seen[asset.type]}]", asset
        seen[asset.type] += 1


def _text_issues(reader: Proofreader, path: str, asset: Asset) -> Iterator[Issue]:
    slots = asset.TEXTS if isinstance(asset.TEXTS, dict) else {}
    scope = reader.scope_of_page(asset.url) if isinstance(asset, Sitelink) else EVERYTHING
    for name, slot in slots.items():
        value = getattr(asset, name)
        if slot.count:
            yield from reader.texts(f"{path}.{name}", value, slot, Texts(slot.count, slot.length), scope)
        elif value.strip() or not slot.is_optional:
            yield from reader.text(f"{path}.{name}" if len(slots) > 1 else path, value, slot, scope)
    for name in asset.URLS:
        if url := getattr(asset, name):
            yield from url_issues(f"{path}.{name}", url)


def _own_issues(path: str, asset: Asset, said: set[str], languages: Sequence[str]) -> Iterator[Issue]:
    match asset:
        case Sitelink() if bool(asset.description1.strip()) != bool(asset.description2.strip()):
            message = f"{quoted(asset.text)} has one description line: give both or neither"
            yield error(
                "E14", f"{path}.description{2 if asset.description1.strip() else 1}", message, asset.text
            )
        case Callout() if normalize(asset.text) in said:
            message = (
                f"{quoted(asset.text)} repeats ad or sitelink text, so Google may refuse it: say something "
                "new"
            )
            yield warning("W21", path, message, asset.text)
        case Call():
            country = country_with_code(asset.country) or country_with_name(asset.country)
            try:
                # A national number says nothing without its country, which a partial file may lack.
                if country or asset.phone.lstrip().startswith("+"):
                    call_to(asset.phone, [country.code] if country else [])
            except ValueError as fault:
                yield error("E52", path, str(fault), asset.phone)
        case Snippet() if not asset.is_generated and is_unknown_header(asset.header, languages):
            # Only a warning, since Google has regional wordings that mads does not list.
            message = (
                f"{quoted(asset.header)} is no header that mads knows: Google takes only those on its list"
            )
            yield warning("E12", "snippets", message, asset.header)


def _twin_issues(path: str, asset: Asset, first: dict[tuple[str, str | None], Asset]) -> Iterator[Issue]:
    """`first` gathers the assets as they come. Google approves twins and shows one, but mads writes none."""
    label, is_snippet = normalize(asset.label), isinstance(asset, Snippet)
    if (
        label
        and first.setdefault((asset.noun, label), asset) is not asset
        and (asset.is_generated or not is_snippet)
    ):
        message = f"{quoted(asset.label)} repeats an earlier {asset.noun}: remove one"
        report = error if asset.is_generated and first[asset.noun, label].is_generated else warning
        yield report("E03", f"{path}.header" if is_snippet else path, message, asset.label)
    for position, value in enumerate(asset.values if isinstance(asset, Snippet) else ()):
        if normalize((other := first.setdefault(("value", normalize(value)), asset)).label) != label:
            message = f"{quoted(value)} is under {quoted(other.label)} too: keep it under one header"
            yield (error if asset.is_generated and other.is_generated else warning)(
                "E03", f"{path}.values[{position}]", message, value
            )
    page = normalize_url(asset.url) if isinstance(asset, Sitelink) else None
    if page and (other := first.setdefault(("page", page), asset)) is not asset:
        message = f"{quoted(asset.label)} leads to the same page as {quoted(other.label)}: use another"
        yield warning("W21", f"{path}.url", message, asset.label)


def _has_pages(advertiser: Input | None) -> bool:
    return advertiser is None or len(advertiser.allowed_urls) >= limits.SITELINKS.count.least


def few_assets_issues(assets: Iterable[Asset], advertiser: Input | None) -> Iterator[Issue]:
    have = Counter(asset.noun for asset in enabled(assets))
    sitelinks = limits.ADVISED_SITELINKS if _has_pages(advertiser) else 0
    for noun, advised in (("sitelink", sitelinks), ("callout", limits.ADVISED_CALLOUTS), ("snippet", 1)):
        if have[noun] < advised:
            yield warning(
                "W05", f"{noun}s", f"{counted(have[noun], noun)}: Google advises at least {advised}"
            )


def drafted_assets_issues(
    assets: Sequence[Asset], advertiser: Input, *, is_addition: bool
) -> Iterator[Issue]:
    """mads's own limits on what an agent writes."""
    have = Counter(asset.noun for asset in assets)
    spans = {"sitelink": limits.SITELINKS.count, "callout": limits.CALLOUTS.count, "snippet": limits.SNIPPETS}
    for noun, span in spans.items():
        is_optional = is_addition or (noun == "sitelink" and not (have[noun] and _has_pages(advertiser)))
        yield from count_issues(f"{noun}s", have[noun], Span(0, span.most) if is_optional else span, noun)
    for path, asset in _with_paths(assets):
        for name in asset.URLS:
            yield from unknown_url_issues(f"{path}.{name}", getattr(asset, name), advertiser)
        if isinstance(asset, Snippet) and asset.header not in SNIPPET_HEADERS:
            message = f"{quoted(asset.header)} is no header: use one of {', '.join(SNIPPET_HEADERS)}"
            yield error("E12", f"{path}.header", message)
