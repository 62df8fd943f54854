"""What the page shows of the audit of the sheets: corrections, and a session's fingerprint."""

from playwright.sync_api import expect

from rollbook.fingerprints import fingerprint


def test_a_player_finds_the_corrections_and_reads_out_the_fingerprint(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    ana.send({"type": "take_ready_made", "calling": "fighter"})
    (rebel,) = ana.view()["cast"]
    gm.send({"type": "start_session"})
    gm.send({"type": "say", "text": "Enough to fill the feed. " * 60})
    gm.send({"type": "correct_rebel", "rebel": rebel, "gold": 7, "reason": "The <b>bounty</b>"})
    ended = gm.send({"type": "end_session"})
    words = fingerprint(gm.request(f"entries?after={ended - 1}")["entries"][0]["hash"])
    expect(gm.feed.get_by_text(words)).to_be_in_viewport()

    ana.tab("Table")
    ana.press("Corrections")
    expect(ana.dialog.get_by_role("list", name="Corrections")).to_contain_text(
        "gold to 7: The <b>bounty</b>"
    )
    ana.page.keyboard.press("Escape")
    ana.page.reload()
    ana.tab("Table")
    ana.press("Recap of session 1")
    expect(ana.dialog).to_contain_text(words)

    # As on a phone that first came long after the session.
    forget = "key => key.endsWith(':endings') && localStorage.removeItem(key)"
    ana.page.wait_for_function(
        "seq => Object.keys(localStorage).some(key => key.endsWith(':held')"
        " && JSON.parse(localStorage[key]).checkpoint.seq >= seq)",
        arg=ended,
    )
    ana.page.evaluate(f"() => Object.keys(localStorage).forEach({forget})")
    ana.page.reload()
    ana.press("Recap of session 1")
    expect(ana.dialog).to_contain_text("This device didn't see the session end")
