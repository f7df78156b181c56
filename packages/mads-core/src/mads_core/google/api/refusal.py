"""What Google says when it refuses a call."""

from dataclasses import dataclass
from typing import Self

from mads_core.errors import GoogleAdsError
from mads_core.google.api.port import VERSION, Json, Reply
from mads_core.support.text import few, quoted, shorten

_TRANSIENT = frozenset({"TRANSIENT_ERROR", "CONCURRENT_MODIFICATION", "RESOURCE_TEMPORARILY_EXHAUSTED"})
_ADVICE = {
    "RESOURCE_EXHAUSTED": "the day's quota of operations is spent",
    "USER_PERMISSION_DENIED": "these credentials cannot reach that account; see `mads login`",
    "CLOUD_PROJECT_NOT_APPROVED_FOR_PRODUCTION": "your Cloud project may use only test accounts; apply for "
    "Explorer access on its Google Ads API page",
    "CUSTOMER_NOT_ENABLED": "that account is closed, or was never fully set up",
}
_LONGEST_MESSAGE = 400
# In seconds. What Google asks a longer wait for is no passing trouble.
_LONGEST_WAIT = 120
# It only repeats the error of a parent.
_ECHO = "TEMP_ID_RESOURCE_HAD_ERRORS"


@dataclass(frozen=True, slots=True)
class Fault:
    """One of Google's errors. `operation` is the index of the one concerned.

    `topics` are the policies that it breaks. `exemption` is what a keyword needs to be reviewed anyway.
    """

    code: str
    message: str
    operation: int | None = None
    topics: tuple[str, ...] = ()
    is_exemptible: bool = False
    exemption: Json | None = None
    wait: float = 0

    @property
    def is_transient(self) -> bool:
        """Google has one code for a spent quota and for too many calls at once, and the wait tells which."""
        is_hurried = self.code == "RESOURCE_EXHAUSTED" and self.wait > 0
        return (self.code in _TRANSIENT or is_hurried) and self.wait <= _LONGEST_WAIT

    @classmethod
    def of(cls, error: Json) -> Self:
        details, path = error.get("details", {}), error.get("location", {}).get("fieldPathElements", [])
        violation = details.get("policyViolationDetails", {})
        findings = details.get("policyFindingDetails", {}).get("policyTopicEntries", [])
        key = violation.get("key")
        topics = (key.get("policyName", ""),) if key else tuple(each.get("topic", "") for each in findings)
        culprit = (key or {}).get("violatingText") or error.get("trigger", {}).get("stringValue")
        fields = [each.get("fieldName", "") for each in path[3:]]
        remarks = (", ".join(topics), ".".join(fields), quoted(culprit) if culprit else "")
        message = shorten(error.get("message", ""), _LONGEST_MESSAGE).rstrip(".")
        return cls(
            next(iter(error.get("errorCode", {}).values()), "UNKNOWN"),
            f"{message} ({'; '.join(filter(None, remarks))})" if any(remarks) else message,
            path[0].get("index", 0) if path and path[0].get("fieldName") == "mutate_operations" else None,
            topics,
            bool(findings or violation.get("isExemptible")),
            key,
            float(details.get("quotaErrorDetails", {}).get("retryDelay", "0s").removesuffix("s")),
        )


class RefusedError(GoogleAdsError):
    """Google has said no, so the call took no effect."""

    def __init__(self, status: int, *faults: Fault) -> None:
        causes = (
            (not each.is_transient and _ADVICE.get(each.code)) or f"{each.message} ({each.code})"
            for each in faults
        )
        super().__init__(f"Google Ads: {few([*dict.fromkeys(causes)])}")
        self.faults = faults
        self.codes = frozenset(each.code for each in faults)
        self.is_transient = all(each.is_transient for each in faults)
        self.is_temporary = self.is_transient or self.codes <= _TRANSIENT or status == 429
        self.is_out_of_quota = "RESOURCE_EXHAUSTED" in self.codes and not self.is_transient
        # Whether the fault lies in what was sent, so that another request may pass.
        is_located = all(each.operation is not None for each in faults)
        self.is_of_the_request = (status in (400, 413) or is_located) and not self.is_temporary


def failure_of(reply: Reply) -> GoogleAdsError:
    """After trouble inside Google, nobody knows whether a call took effect."""
    error = reply.body.get("error")
    error = error if isinstance(error, dict) else {}
    faults = [Fault.of(each) for detail in error.get("details", ()) for each in detail.get("errors", ())]
    missing = f"nothing answers there; API version {VERSION} may have ended, so upgrade mads"
    message = error.get("message") or (missing if reply.status == 404 else "no reason given")
    faults = [each for each in faults if each.code != _ECHO] or faults
    unexplained = Fault(f"HTTP {reply.status}", shorten(message, _LONGEST_MESSAGE).rstrip("."))
    refusal = RefusedError(reply.status, *(faults or [unexplained]))
    is_certain = 400 <= reply.status < 500 and reply.status not in (408, 499)
    return refusal if is_certain or refusal.is_temporary else GoogleAdsError(str(refusal))
