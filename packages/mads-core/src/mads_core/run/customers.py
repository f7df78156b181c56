"""Which Google Ads account a run goes to, where the command names none."""

from pathlib import Path

from mads_core.errors import InputError
from mads_core.google.customer_id import dashed
from mads_core.support.text import few
from mads_core.workspace.folder import find_run, folder_of
from mads_core.workspace.ledger import customers_in
from mads_core.workspace.stored import read_run


def named_customer(run: str | Path) -> str:
    """The `google_ads.customer_id` of the run's input, if it has one."""
    return read_run(find_run(run)).workspace.input.google_ads.customer_id


def usual_customer(run: str | Path, named: str = "") -> str:
    """The account that is `named`, here or in the run's input, or else the only one that it has gone to."""
    known, named = customers_in(folder_of(find_run(run))), named or named_customer(run)
    if named and known and named not in known:
        raise InputError(
            f"google_ads.customer_id: is {dashed(named)}, but these runs went to "
            f"{few(list(map(dashed, known)))}; name the one that you mean with --customer"
        )
    if named:
        return named
    if len(known) != 1:
        listed = f", one of {few(list(map(dashed, known)))}" if known else "; `mads login` lists them"
        raise InputError(f"--customer: name the Google Ads account{listed}")
    return known[0]
