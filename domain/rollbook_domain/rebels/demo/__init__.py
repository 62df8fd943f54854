"""Three sessions of a campaign, for a newcomer to replay."""

from rollbook_domain.core.demo import Demo, Stage
from rollbook_domain.rebels.demo.sessions import first_session, second_session, third_session
from rollbook_domain.rebels.demo.troupe import Troupe
from rollbook_domain.rebels.state import Rebels


def _script(stage: Stage[Rebels]) -> None:
    troupe = Troupe(stage)
    for session in (first_session, second_session, third_session):
        stage.days_pass(7)
        session(troupe)


DEMO = Demo("The Salt Road Rising", "Morgan", ("Ada", "Bram", "Cleo"), _script)
