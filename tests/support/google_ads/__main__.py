"""Serve an empty fake Google Ads until it is stopped, and print the variables that lead mads to it."""

import argparse
import threading
from contextlib import suppress

from tests.support.google_ads import CUSTOMER, FakeGoogleAds

parser = argparse.ArgumentParser("python -m tests.support.google_ads", description=__doc__)
parser.add_argument("--currency", default="USD")
parser.add_argument("--quota", type=int, help="operations until it is spent")

with FakeGoogleAds(**vars(parser.parse_args())) as google, suppress(KeyboardInterrupt):
    variables = (f"export {name}={value}" for name, value in google.environment.items())
    print(f"# --customer {CUSTOMER}", *variables, sep="\n", flush=True)
    threading.Event().wait()
