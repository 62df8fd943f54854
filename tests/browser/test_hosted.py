"""The page on two nodes, behind nginx at /game/, and when their database goes away."""

from playwright.sync_api import expect

from tests.support.browser import People
from tests.support.nodes import Nginx, nodes
from tests.support.services import LocalPostgres


def test_a_table_plays_under_a_path_and_is_told_while_the_database_is_away(
    browser, tmp_path, redis_url
):
    with (
        LocalPostgres() as postgres,
        nodes(tmp_path, 2, "--database", postgres.url, "--redis", redis_url) as pair,
        Nginx(pair, "/game/") as proxy,
        People(browser, proxy) as people,
    ):
        gm = people.start_campaign()
        ana = people.join(gm, "Ana")
        assert ana.page.url.startswith(proxy.url)
        ana.say("I open the gate")
        expect(gm.feed).to_contain_text("I open the gate")

        postgres.stop()
        ana.say("Is anyone there?")
        notice = ana.page.get_by_text("The server can't reach its database")
        expect(notice).to_be_visible()
        postgres.start()
        expect(gm.feed).to_contain_text("Is anyone there?")
        expect(notice).to_be_hidden()
        expect(gm.feed.get_by_text("Is anyone there?")).to_have_count(1)
        # The browser logs whatever else the page asked for during the outage.
        people.errors = [error for error in people.errors if "status of 503" not in error]
