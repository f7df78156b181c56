"""A model vendor on loopback, for the real SDKs and agent CLIs to talk to.

    with FakeVendor(OfflineModel(), faults=[None, Fault.SERVER_ERROR, RateLimit(0.1)]) as vendor:
        drivers = build_drivers(vendor.selection("anthropic"))

Each wire format is a `Codec` in a module of its own. Pass `codecs=` to serve a subclass instead.
"""

from tests.support.vendors.anthropic import AnthropicCodec
from tests.support.vendors.completions import CompletionsCodec
from tests.support.vendors.faults import Fault, RateLimit, Raw
from tests.support.vendors.gemini import GeminiCodec
from tests.support.vendors.responses import ResponsesCodec
from tests.support.vendors.server import KEY, MODELS, FakeVendor
from tests.support.vendors.wire import Codec, Exchange, RejectedError, Tokens

__all__ = [
    "KEY",
    "MODELS",
    "AnthropicCodec",
    "Codec",
    "CompletionsCodec",
    "Exchange",
    "FakeVendor",
    "Fault",
    "GeminiCodec",
    "RateLimit",
    "Raw",
    "RejectedError",
    "ResponsesCodec",
    "Tokens",
]
