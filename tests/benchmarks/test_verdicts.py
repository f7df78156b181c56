from tests.benchmarks import verdicts

# Neither tuned on, nor in the published table.
SEED = 5000


def test_a_few_simulated_accounts_get_no_alarm_and_have_their_waste_listed():
    (alarms, _), (_, listed) = verdicts.quiet(SEED, 8), verdicts.planted(SEED, 10)
    assert alarms.met
    assert listed.met


def test_a_simulated_year_gains_on_doing_nothing():
    nothing, *_ = verdicts.years(SEED + 1, 2)
    assert nothing.met
