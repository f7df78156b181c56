"""The advertiser's files, read and checked."""

from mads_core.input.load import load_input
from mads_core.input.model import Input

__all__ = ["Input", "load_input"]
