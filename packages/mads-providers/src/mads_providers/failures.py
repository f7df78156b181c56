"""From whatever an SDK raises to a `ChatError` that says what to do, and holds no secret."""

import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

import httpx2

from mads_core.errors import ChatError, WebSearchRefusedError
from mads_core.support.text import shorten
from mads_providers.endpoint import Endpoint
from mads_providers.redaction import LONGEST_QUOTE

# A longer wait is a daily or monthly allowance, which no mission outlasts.
LONGEST_WAIT = 3600

# The status alone is not enough: Gemini and xAI answer a bad key with 400, Anthropic an empty account with
# 400 and OpenAI with 429, and several an unknown model with 400.
_BAD_KEY = re.compile(
    r"API_KEY_INVALID|(incorrect|invalid).api.key|api key (not valid|expired)", re.IGNORECASE
)
_NO_QUOTA = re.compile(
    r"insufficient.(quota|balance|credits)|credit balance|credits are depleted|billing_hard_limit"
    r"|spending (limit|cap)|API usage limits|quotaId\W+\w*PerDay|limit: 0\b",
    re.IGNORECASE,
)
# These come as 429, like a rate limit, but no wait ends them.
SPENDING_CODE = re.compile(
    r"spend_limit_(reached|exceeded)|usage_limit_exceeded|credit_balance_exhausted|billing_not_active"
)
_UNKNOWN_MODEL = re.compile(
    r"model.(not.found|not.exist|decommissioned)|not a valid model|(invalid|unknown|unexpected) model",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(r"does not support tools|tool (calling|use)\W* is not supported", re.IGNORECASE)
_ABOUT_SEARCH = re.compile(
    r"search|grounding|tool.(use with|call context|invocation)|\w+ tools\b", re.IGNORECASE
)
_ABOUT_EFFORT = re.compile(r"effort|thinking.?(level|config)|support thinking", re.IGNORECASE)
_PARAMETER = re.compile(r'"param":\s*"([^"]*)"')
_RETRY_INFO = re.compile(r'"retryDelay":\s*"([\d.]+)s"')
# For an error that comes inside a 200, and so has only a name.
_STATUS_OF = {
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
}


@dataclass
class ServerRefusalError(Exception):
    """A server's refusal, as it sent it. It may quote the key, so it goes no further than `chat_error`."""

    status: int
    body: str = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def within_answer(cls, error: object) -> "ServerRefusalError":
        """For the `error` of an answer or a stream that began with 200."""
        names = [error.get("code"), error.get("type")] if isinstance(error, dict) else []
        statuses = (name if isinstance(name, int) else _STATUS_OF.get(str(name), 0) for name in names)
        body = json.dumps({"error": error})
        otherwise = 429 if SPENDING_CODE.search(body) else 500
        return cls(next((each for each in statuses if 400 <= each < 600), otherwise), body)

    @property
    def is_about_request(self) -> bool:
        return self.status in {400, 422}

    @property
    def message(self) -> str:
        try:
            said = json.loads(self.body)
        except (ValueError, RecursionError):
            return re.sub(r"<[^<>]*>", " ", self.body)
        for name in ("error", "detail", "message"):
            if isinstance(said, dict):
                said = said.get(name) or said
        return said if isinstance(said, str) else self.body

    @property
    def complaint(self) -> str:
        """The message and the parameter at fault. The rest of a body may quote the model's own words."""
        return " ".join([self.message, *_PARAMETER.findall(self.body)])

    @property
    def retry_after(self) -> float | None:
        header = self.headers.get("retry-after", "")
        waits = (
            _number(self.headers.get("retry-after-ms", "")) / 1000,
            _number(header) or _seconds_until(header),
            *map(_number, _RETRY_INFO.findall(self.body)),
        )
        return next((wait for wait in waits if 0 < wait < math.inf), None)


def refusal_in(error: Exception) -> ServerRefusalError | None:
    """What the server said, if it got as far as refusing."""
    if isinstance(error, ServerRefusalError):
        return error
    response = getattr(error, "response", None)
    if isinstance(response, httpx2.Response) and not response.is_success:
        return ServerRefusalError(response.status_code, response.text, response.headers)
    # An error within a stream is `details` in Google's SDK, and `body` in the others.
    said = getattr(error, "body", None) or getattr(error, "details", None)
    if not isinstance(said, dict | str):
        return None
    return ServerRefusalError.within_answer(said.get("error", said) if isinstance(said, dict) else said)


def chat_error(
    error: Exception, endpoint: Endpoint, model: str, *, web_search: bool = False, effort: str | None = None
) -> ChatError:
    """Raise the result `from None`: the original may hold the key."""
    refusal = refusal_in(error)
    if refusal is None:
        return ChatError(_no_answer(error, endpoint), transient=True)
    status, body = refusal.status, refusal.body
    said = f"{endpoint.provider} answered {status}: {_quote(refusal.message, endpoint)}"
    if web_search and status in {400, 403, 422} and _ABOUT_SEARCH.search(refusal.message):
        return WebSearchRefusedError(said)
    # Groq's answer to a call that it cannot parse. It quotes the model, whose words prove nothing.
    if "tool_use_failed" in body:
        return ChatError(said, transient=True)
    if status in {413, 429} and "request too large" in body.lower():
        return ChatError(f"{said}; no wait helps: raise the account's rate limit or choose another --model")
    if remedy := _remedy(refusal, endpoint, model):
        return ChatError(f"{said}; {remedy}", ends_run=True)
    if effort and refusal.is_about_request and _ABOUT_EFFORT.search(refusal.complaint):
        return ChatError(f"{said}; give another --reasoning-effort than {effort}, or auto", ends_run=True)
    return _by_status(refusal, said)


def _by_status(refusal: ServerRefusalError, said: str) -> ChatError:
    """The server's own word on whether to try again goes before the status."""
    is_limit, wait = refusal.status == 429, refusal.retry_after
    match refusal.headers.get("x-should-retry"):
        case "false" if is_limit:
            return ChatError(f"{said}; it says not to try again: check the account's limits", ends_run=True)
        case "false":
            return ChatError(said)
        case "true":
            return ChatError(said, transient=True, rate_limited=is_limit, retry_after=wait)
    return ChatError.from_status(refusal.status, said, wait)


def _remedy(refusal: ServerRefusalError, endpoint: Endpoint, model: str) -> str | None:
    """What the user must do, if the refusal is one that every later request would meet too."""
    status, body = refusal.status, refusal.body
    key = endpoint.api.key_variable or "the server's login"
    if SPENDING_CODE.search(body):
        return "the account's credit or spending limit is used up: raise it, then resume"
    if (wait := refusal.retry_after or 0) > LONGEST_WAIT:
        return f"it asks for a wait of {wait / 3600:.1f} hours: resume then"
    if status >= 500:
        return None
    if status == 401 or _BAD_KEY.search(body):
        return f"the key was refused: check {key}"
    if status == 402 or _NO_QUOTA.search(body):
        return "the account's credit or quota is used up: add to it or wait for it to renew, then resume"
    if status == 404 or _UNKNOWN_MODEL.search(body):
        return f"check that {endpoint.host} has a model named {model} (--model), and any --base-url"
    if status == 403:
        return f"check that {key} may use {model}"
    if status < 400 or status == 405:
        return "this is not the address of the API: check --base-url"
    if _NO_TOOLS.search(body):
        return "choose a --model that can call tools"
    return None


def _no_answer(error: Exception, endpoint: Endpoint) -> str:
    cause = error.__cause__ if isinstance(error.__cause__, httpx2.HTTPError) else error
    where = f"{endpoint.provider} at {endpoint.host}"
    detail = _quote(str(cause) or type(cause).__name__, endpoint)
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        check = "the network" if endpoint.api.hosted else "that the server is running"
        return f"cannot reach {where} ({detail}); check {check} and any --base-url"
    if isinstance(cause, httpx2.HTTPError | EOFError):
        return f"the connection to {where} broke before the answer was whole ({detail})"
    # The text of a parsing error is left out: it may quote any piece of the body, half a key included.
    return f"{where} sent something that is not an answer ({type(cause).__name__}); check any --base-url"


def _quote(text: str, endpoint: Endpoint) -> str:
    """Secrets go before the text is cut, so that no half of one is left."""
    return shorten(endpoint.redact(text).strip(), LONGEST_QUOTE).rstrip(".") or "no reason given"


def _seconds_until(date: str) -> float:
    try:
        return mktime_tz(parts) - time.time() if (parts := parsedate_tz(date)) else 0
    except (ValueError, OverflowError):
        return 0


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return 0
