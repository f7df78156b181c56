"""The Google Ads API, as one more adapter to the account. The network is behind the port `GoogleAds`.

`mapping` has the tables, by which `reader` gives an account and `resources` takes one apart. `steps` turns
changes into operations, and `requests` those into transactions.
"""

from mads_core.google.api.client import Customer, list_customers, open_customer
from mads_core.google.api.places import Candidate
from mads_core.google.api.port import GoogleAds, Reply

__all__ = ["Candidate", "Customer", "GoogleAds", "Reply", "list_customers", "open_customer"]
