import pytest

from rollbook_domain.weaver.demo import DEMO
from tests.support.play import rehearsal

ALWAYS = {
    "said",
    "move_rolled",
    "hit_landed",
    "point_awarded",
    "undone",
    "quandary_closed",
    "path_advanced",
}


@pytest.mark.parametrize("seed", range(12))
def test_the_demo_plays_three_sessions_however_the_dice_fall(seed):
    stage = rehearsal("weaver", seed)
    stage.perform(DEMO, "00" * 32)

    told = {event.__struct_config__.tag for record in stage.records for event in record.events}
    assert ALWAYS - told == set()
    assert [session.last is not None for session in stage.table.sessions] == [True] * 3
    assert stage.prompts() == ()
