"""The editor's Google Ads page: a plan is shown, and only that plan can be sent."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from mads_cli.agents import web_client
from mads_cli.google_ads import connected
from mads_cli.pushing import totals_of
from mads_cli.render.wording import issue_lines
from mads_core.errors import InputError, MadsError
from mads_core.events import EventSink
from mads_core.google.customer_id import dashed
from mads_core.issues import errors_in
from mads_core.report.revision import change_rows, changes_table
from mads_core.report.wording import Table
from mads_core.run import PushPlan, PushResult, plan_push, push
from mads_core.run.customers import usual_customer

_MOST_ISSUES = 10


@dataclass(frozen=True)
class Shown:
    """A confirmation names the `id`, so that it cannot fall on a plan that another tab has made since."""

    plan: PushPlan
    enables: bool
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def totals(self) -> list[str]:
        return list(totals_of(self.plan))

    @property
    def changes(self) -> Table:
        return changes_table(change_rows(self.plan.changes, self.plan.figures))

    @property
    def kept(self) -> Table:
        return changes_table(change_rows(self.plan.kept, self.plan.figures))

    @property
    def can_be_sent(self) -> bool:
        return bool(self.plan.operations) and not errors_in(self.plan.issues)


class PushPage:
    """Of one run."""

    def __init__(self, run_dir: Path, *, checks_pages: bool) -> None:
        self.run_dir, self._checks_pages = run_dir, checks_pages
        self.shown: Shown | None = None
        self.customer = ""
        with suppress(InputError):
            self.customer = dashed(usual_customer(run_dir))

    async def plan(self, customer: str, enables: bool, events: EventSink) -> None:
        self.shown, self.customer = None, customer
        async with self._planned(customer, enables, events) as plan:
            self.shown = Shown(plan, enables)

    async def send(self, plan_id: str, events: EventSink) -> PushResult:
        """The account is read again first: the plan may have been on the screen for hours."""
        shown, self.shown = self.shown, None
        if not (shown and shown.id == plan_id and shown.can_be_sent):
            raise InputError("That plan is no longer the current one, so nothing was sent. Make it again.")
        async with self._planned(shown.plan.customer.number, shown.enables, events) as plan:
            if not plan.does_the_same_as(shown.plan):
                self.shown = Shown(plan, shown.enables)
                raise InputError("The account has changed since, so nothing was sent. Read the new plan.")
            result = await push(plan, events)
        if result.exit_code:
            landed = (
                f"{result.operations:,} of {plan.operations:,} operations landed. A new plan has the rest."
            )
            reasons = (result.failure, *issue_lines(result.issues[:_MOST_ISSUES]))
            raise MadsError("\n".join(filter(None, (landed, *reasons))))
        return result

    @asynccontextmanager
    async def _planned(self, customer: str, enables: bool, events: EventSink) -> AsyncIterator[PushPlan]:
        async with connected(customer) as account, web_client(self._checks_pages) as web:
            yield await plan_push(self.run_dir, account, web, events, enable=enables)
