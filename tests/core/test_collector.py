import gc

import pytest

from mads_core.collector import collector_paused


def test_the_collector_is_left_as_it_was_found():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
    with pytest.raises(ZeroDivisionError), collector_paused():
        raise ZeroDivisionError
    assert gc.isenabled()
