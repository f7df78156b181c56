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

    def __init__(self, *faults: Fault) -> None:
        causes = (_ADVICE.get(each.code) or f"{each.message} ({each.code})" for each in faults)
        super().__init__(f"Google Ads: {few([*dict.fromkeys(causes)])}")
        self.faults = faults
        self.codes = frozenset(each.code for each in faults)

    @property
    def is_transient(self) -> bool:
        return self.codes <= _TRANSIENT


def failure_of(reply: Reply) -> GoogleAdsError:
    """After trouble inside Google, nobody knows whether a call took effect."""
    error = reply.body.get("error")
    error = error if isinstance(error, dict) else {}
    faults = [Fault.of(each) for detail in error.get("details", ()) for each in detail.get("errors", ())]
    missing = f"nothing answers there; API version {VERSION} may have ended, so upgrade mads"
    message = shorten(error.get("message") or (missing if reply.status == 404 else "no reason given"), 400)
    refusal = RefusedError(*(faults or [Fault(f"HTTP {reply.status}", message.rstrip("."))]))
    is_certain = 400 <= reply.status < 500 and reply.status not in (408, 499)
    return refusal if is_certain or refusal.is_transient else GoogleAdsError(str(refusal))
