"""Google's own IDs for places that are given by name or by postal code."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from mads_core.google.account import Account, Campaign, Location, Place, unverified
from mads_core.google.api.client import call
from mads_core.google.api.port import GoogleAds
from mads_core.google.entity import Hold
from mads_core.google.geography import regions
from mads_core.google.walk import enabled
from mads_core.support.batches import batches
from mads_core.support.text import slugify

_NAMES_A_CALL = 25


@dataclass(frozen=True, slots=True)
class Candidate:
    """`kind` is Google's word for it, such as City or Postal Code."""

    place: Place
    kind: str

    def __str__(self) -> str:
        return f"{self.place.name} ({self.kind}, ID {self.place.id})"


async def suggestions(api: GoogleAds, places: Iterable[Place]) -> dict[Place, list[Candidate]]:
    """For each place, all that Google offers for its first part, within its country."""
    by_country = defaultdict(list)
    for place in places:
        by_country[place.country].append(place)
    found = {}
    for country, named in by_country.items():
        terms = list(dict.fromkeys(term for place in named for term in _terms(place)))
        offered: defaultdict[str, list[Candidate]] = defaultdict(list)
        for names in batches(terms, _NAMES_A_CALL):
            body = {"locale": "en", "locationNames": {"names": names}}
            reply = await call(
                api, "geoTargetConstants:suggest", body | ({"countryCode": country} if country else {})
            )
            for each in reply.get("geoTargetConstantSuggestions", ()):
                if (target := each["geoTargetConstant"]).get("status") == "ENABLED":
                    place = Place(target["canonicalName"], int(target["id"]))
                    offered[slugify(each.get("searchTerm", ""))].append(
                        Candidate(place, target.get("targetType", ""))
                    )
        for place in named:
            found[place] = list(
                dict.fromkeys(each for term in _terms(place) for each in offered[slugify(term)])
            )
    return found


def _terms(place: Place) -> tuple[str, str]:
    """Google offers only a few places for a term, and a common name alone may not bring the one meant."""
    return place.name, place.name.partition(",")[0]


def meant(place: Place, offered: Sequence[Candidate]) -> list[Candidate]:
    """Those that have its very name and lie where it says. Only one of them is a verified place."""
    states = regions(place.country) if place.country else {}
    first, *outer = place.name.split(",")
    within = [slugify(states.get(part.strip().upper(), part)) for part in outer]

    def parts(candidate: Candidate) -> list[str]:
        return list(map(slugify, candidate.place.name.split(",")))

    # The country is Google's to spell, and was asked for by its code.
    fitting = [
        each for each in offered if parts(each)[0] == slugify(first) and {*within[:-1]} <= {*parts(each)[1:]}
    ]
    return [each for each in fitting if within[:-1] and parts(each)[1:] == within] or fitting


def with_verified(account: Account, places: Mapping[str, Place]) -> Account:
    """A campaign whose places are then all verified is no longer held for them."""

    def verified(location: Location) -> Location:
        if isinstance(location, Place) and location.id is None and (place := places.get(location.name)):
            return replace(location, name=place.name, id=place.id)
        return location

    def settled(campaign: Campaign) -> Campaign:
        within, outside = (
            tuple({each.key: each for each in map(verified, part)}.values())
            for part in (campaign.locations, campaign.excluded_locations)
        )
        campaign = replace(campaign, locations=within, excluded_locations=outside)
        is_doubtful = bool(unverified(*enabled((*within, *outside))))
        return campaign if is_doubtful else campaign.with_hold(Hold.UNVERIFIED_PLACE, False)

    return replace(account, campaigns=tuple(map(settled, account.campaigns)))
