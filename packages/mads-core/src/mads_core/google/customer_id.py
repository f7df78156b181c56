"""The ID of a Google Ads account."""

import re

from mads_core.errors import InputError
from mads_core.support.text import quoted


def customer_number(text: str) -> str:
    """Ten digits, from an ID as Google Ads shows it."""
    number = re.sub(r"[-\s]", "", text)
    if not re.fullmatch("[0-9]{10}", number):
        raise InputError(f"{quoted(text)} is not a Google Ads customer ID; write it like 123-456-7890")
    return number


def dashed(number: str) -> str:
    return f"{number[:3]}-{number[3:6]}-{number[6:]}"
