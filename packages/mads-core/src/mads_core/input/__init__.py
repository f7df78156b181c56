"""The advertiser's files, read and checked."""

from mads_core.input.model import Input

__all__ = ["Input"]
