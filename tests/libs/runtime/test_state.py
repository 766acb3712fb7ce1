"""A view of the state is remembered for exactly as long as it holds."""

import pytest

from peirce_contracts.events.runs import RunResumed, TaskSettled
from peirce_runtime.state import derived
from tests.fakes.given import given, happen
from tests.fakes.toy import ItemSquared, Totalled

SQUARED, TOTALLED = ItemSquared(item=1, square=1), Totalled(total=1)


@derived()
def squares(state):
    return list(state.all(ItemSquared))


@pytest.mark.parametrize(
    ("read", "kinds", "event", "kept"),
    [
        (lambda state: state.all(ItemSquared), (), TOTALLED, True),
        (lambda state: state.all(ItemSquared), (), SQUARED, False),
        (lambda state: state.latest(ItemSquared), (), SQUARED, False),
        (lambda state: state.all(ItemSquared), (), RunResumed(), False),
        (lambda state: (state.job, state.brief), (), SQUARED, True),
        (lambda state: state.seq, (), TaskSettled(), False),
        (lambda state: state.settled("key"), (), TaskSettled(), False),
        (squares, (), SQUARED, False),
        (squares, (), TOTALLED, True),
        (lambda state: state.seq, (Totalled,), SQUARED, True),
        (lambda state: state.seq, (Totalled,), TOTALLED, False),
    ],
)
def test_a_view_is_kept_until_what_it_read_changes(read, kinds, event, kept):
    state, view = given("toy"), derived(*kinds)(lambda state: [read(state)])
    squares(state)  # A view that is already remembered still passes on what it read.
    before = view(state)
    assert (view(happen(state, event)) is before) == kept
