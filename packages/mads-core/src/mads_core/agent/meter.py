"""What one request counts against the budget: what the vendor reports, or else an estimate that errs high."""

from dataclasses import dataclass

from mads_core.agent.chat import ChatResponse
from mads_core.agent.driver import Demand
from mads_core.agent.sizes import bytes_in_reply, most_tokens
from mads_core.errors import ChatError
from mads_core.usage import Usage


@dataclass(slots=True)
class Meter:
    """`received` is the bytes of the answer so far, and None until the model is known to be at work."""

    demand: Demand
    received: int | None = None

    def receive(self, size: int) -> None:
        self.received = (self.received or 0) + size

    def of_reply(self, reply: ChatResponse) -> Usage:
        reported = reply.usage
        if reported.input_tokens and reported.output_tokens:
            return reported
        written = self.demand.output_tokens if reply.cut_off else most_tokens(bytes_in_reply(reply))
        return self._estimate(reported, written)

    def of_failure(self, failure: BaseException) -> Usage | None:
        """A refusal is free, but a vendor bills an answer that it has begun."""
        if isinstance(failure, ChatError) and (failure.usage or failure.rate_limited):
            return failure.usage
        return None if self.received is None else self._estimate(Usage(), most_tokens(self.received))

    def _estimate(self, reported: Usage, written: int) -> Usage:
        demand = self.demand
        read = reported.input_tokens or demand.input_tokens
        written = reported.output_tokens or min(written, demand.output_tokens)
        costs = (reported.cost_usd, demand.price(read, written) if demand.price else None)
        cost = max((each for each in costs if each is not None), default=None)
        return Usage(read, written, reported.cached_tokens, cost)
