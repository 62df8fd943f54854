"""The page in Chromium, on a long campaign against a short one."""

from argparse import Namespace
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from bench.errands import moments, timed
from bench.figures import Findings, Samples, Target, add, by_figure, interleaved
from bench.imported import imported
from bench.rig import Failed, note, serving
from tests.support.browser import People, Person, find_chromium, launch

SHORT = 1000
ALIKE = 1.5  # the ratio up to which the page counts as behaving the same
REPEATS = 5

ROWS = {
    "open": "open, ms",
    "type": "type a letter, ms",
    "send": "send a message, ms",
    "scrub": "scrub to a moment, ms",
}

_SENTENCE = "We take the salt road before dawn, number"

# Clocks are read in the page, and each wait ends once the frame that shows the result is drawn.
_UNTIL = """
  const one = (selector) => document.querySelector(selector);
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const until = async (holds) => {
    const deadline = performance.now() + 60000;
    while (!holds()) {
      if (performance.now() > deadline) throw new Error("The page never got there.");
      await new Promise((later) => setTimeout(later, 2));
    }
    await frame();
    return performance.now();
  };
  const began = performance.now();
"""
_OPENED = """return until(() => one('.connection[data-status=live]') && one('.passage'));"""
_SENT = """
  element.form.requestSubmit();
  return await until(() => one('.passage:last-child').textContent.includes(given)) - began;
"""
_SCRUBBED = """
  element.value = given;
  element.dispatchEvent(new Event('input'));
  const there = () => element.ariaValueText.startsWith(`Entry ${given} `);
  return await until(() => there() && one('.timeline').ariaBusy === 'false') - began;
"""


def _script(body: str) -> str:
    return f"async (element, given) => {{ {_UNTIL} {body} }}"


def measure(options: Namespace) -> Findings:
    sizes = (SHORT, options.entries)
    for size in sizes:
        imported(size)
    samples: Samples = {}
    with sync_playwright() as playwright:
        if find_chromium(playwright) is None:
            raise Failed("No Chromium: run `playwright install chromium`.")
        with launch(playwright) as browser:
            for size in interleaved(sizes, options.rounds):
                note(f"  {size:,} entries")
                add(samples, f"{size:,} entries", **_visit(browser, size))
    short, long = samples.values()
    against = f"at {options.entries:,} entries against {SHORT:,}"
    targets = [
        Target(f"the page: {ROWS[name]}, {against}", long[name], short[name], ALIKE)
        for name in ("open", "type", "scrub")
    ]
    return Findings("The page", samples, by_figure(samples, ROWS), targets)


def _visit(browser: Browser, size: int) -> dict[str, float]:
    campaign = imported(size)
    with serving(data=campaign.data) as server, People(browser, server) as people:
        # The first opening warms the server, the browser and its cache, and isn't counted.
        gm = people.device().visit(campaign.seat_url(server)).wait_until_live()
        opens = [_open(gm, campaign.seat_url(server)) for _ in range(REPEATS)]
        letters, sends = [], []
        for number in range(REPEATS):
            text = f"{_SENTENCE} {number}"
            gm.message.focus()
            letters.append(timed(gm.page.keyboard.type, text)[0] / len(text))
            sends.append(gm.message.evaluate(_script(_SENT), text))
        gm.look_back(size)
        scrubs = [_scrub(gm, seq) for seq in moments(size, 2 * REPEATS)]
    return dict(zip(ROWS, map(median, (opens, letters, sends, scrubs)), strict=True))


def _open(gm: Person, url: str) -> float:
    gm.page.goto("about:blank")
    gm.page.goto(url, wait_until="domcontentloaded")
    return gm.page.evaluate(_script(_OPENED))


def _scrub(gm: Person, seq: int) -> float:
    gm.page.wait_for_timeout(120)  # the page pauses between fetches, to spare the rate limit
    return gm.page.get_by_role("slider", name="Timeline").evaluate(_script(_SCRUBBED), seq)
