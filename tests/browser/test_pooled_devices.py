"""The other browser tests rely on this: a device that is used again shows nothing of before."""

import pytest

from tests.support.browser import PHONE, People

KEPT = "[localStorage.length, sessionStorage.length, history.length, innerWidth]"


def test_a_device_that_is_used_again_starts_as_a_fresh_one_does(browser, server):
    with People(browser, server) as people:
        expected = people.device(PHONE, fresh=True).visit(server.url).page.evaluate(KEPT)
        ana = people.device(PHONE).join(people.invite(), "Ana")
        ana.page.evaluate("sessionStorage.left = 'behind'")
        ana.page.set_viewport_size({"width": 500, "height": 500})
        assert ana.held["token"]
    with People(browser, server) as people:
        ben = people.device(PHONE).visit(server.url)
        assert ben.page.context is ana.page.context
        assert ben.page.evaluate(KEPT) == expected


@pytest.mark.parametrize("fault", ["console.error('Oops')", "setTimeout(() => { throw 'Oops' })"])
def test_an_error_on_a_pooled_device_fails_its_own_test_alone(browser, server, fault):
    with People(browser, server) as earlier:
        earlier.device(PHONE)
    people = People(browser, server)
    page = people.device(PHONE).visit(server.url).page
    page.evaluate(f"() => {{ {fault}; return new Promise((done) => setTimeout(done)) }}")
    with pytest.raises(AssertionError, match="Oops"), people:
        pass
    assert earlier.errors == []
