"""A stateful Google Ads API on loopback, whose strictness comes from Google's own package.

    with FakeGoogleAds() as google:
        google.environment           # the variables that lead mads to it
        google.account               # what the one customer holds, and what a person can do to it
        google.requests              # each call's method and body

schema.py parses with the official request classes, rules.py adds what they cannot say, and queries.py reads.
"""

from tests.support.google_ads.server import CUSTOMER, MANAGER, SECRETS, FakeGoogleAds

__all__ = ["CUSTOMER", "MANAGER", "SECRETS", "FakeGoogleAds"]
