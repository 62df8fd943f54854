from rollbook_domain.table.sessions import EndSession, StartSession
from tests.support.play import Play


def test_sessions_are_numbered_and_know_their_entries():
    play = Play()
    first, last = play.when(StartSession("The mill")).seq, play.when(EndSession()).seq
    second = play.when(StartSession()).seq
    spans = [(s.number, s.title, s.first, s.last) for s in play.table.sessions]
    assert spans == [(1, "The mill", first, last), (2, "", second, None)]
    assert play.view(play.ana).session.number == 2


def test_one_session_is_on_at_a_time():
    play = Play()
    play.refuses(EndSession(), "No session is on")
    play.when(StartSession())
    play.refuses(StartSession(), "Session 1 is still on")
