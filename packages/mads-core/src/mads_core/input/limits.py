"""What the advertiser's files may hold."""

from mads_core.google.limits import Span
from mads_core.support.reading import MEGABYTE

NAME = Span(1, 80)
GOAL = Span(1, 200)
DESCRIPTION = Span(20, 4000)
TERM = Span(1, 80)
LOCATIONS = Span(1, 1000)
EXCLUDED_LOCATIONS = Span(0, 9000)
MARKETS = Span(0, 100)
MARKET_NAME = Span(1, 40)
PAGES = Span(0, 20)
OFFERS = Span(0, 100)
HIGHLIGHTS = Span(0, 50)
PROMOTIONS = Span(0, 20)
FOCUS_URLS = Span(1, 10)
FOCUS_TERM_GROUPS = Span(0, 5)
FOCUS_TERMS = Span(1, 10)
STRATEGY_PRODUCTS = Span(1, 50)
STRATEGY_NOTES = 8_000
RESEARCH = 20_000
DESIGN = 8_000
SMALL_FILE_BYTES = 2 * MEGABYTE

CATALOG_ITEMS = 100_000
ITEM_NAME = 150
ITEM_NOTES = 500
PLANNER_ROWS = 100_000
ROW_PROBLEMS_SHOWN = 50

RESTRICTED = ("alcohol", "gambling", "healthcare", "financial_services", "political", "sexual_content")
