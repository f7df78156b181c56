"""The offline drafter's part in `init`: it reads the site through the tools and copies what it says."""

from mads_core.init.offline.brain import draft_init

__all__ = ["draft_init"]
