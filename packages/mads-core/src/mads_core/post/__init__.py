"""What code does to the account after the missions."""

from mads_core.post.negatives import add_cross_negatives
from mads_core.post.url_check import UrlChecker, page_issues, urls_of, without_dead_pages

__all__ = ["UrlChecker", "add_cross_negatives", "page_issues", "urls_of", "without_dead_pages"]
