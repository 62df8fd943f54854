"""What the page owes everyone: axe-core's rules, and no sideways scrolling."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"

# An open dialog is all that can be reached. Voice control needs the rule on labels.
_GRAVE_FINDINGS = """async () => {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const grave = ({ impact }) => impact === "serious" || impact === "critical";
  // Findings of the milder rules would be dropped below, so those aren't run.
  const mild = axe._audit.rules.filter((rule) => rule.impact && !grave(rule));
  // The feed is most of the page, so it is checked again only if it may look different.
  const feed = scope.querySelector(".feed");
  const look = feed && [feed.outerHTML, feed.clientWidth, getComputedStyle(feed).color].join();
  const exclude = window.feedsChecked?.has(look) ? [feed] : [];
  if (feed) (window.feedsChecked ??= new Set()).add(look);
  const { violations } = await axe.run({ include: [scope], exclude }, {
    resultTypes: ["violations"],
    preload: false,
    rules: {
      ...Object.fromEntries(mild.map(({ id }) => [id, { enabled: false }])),
      "label-content-name-mismatch": { enabled: true },
    },
  });
  return violations
    .filter(grave)
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""

_TOO_WIDE = """() =>
  [...document.querySelectorAll("html, main, nav, .top-bar, .feed, .dialog-body")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => `too wide: ${box.localName}.${box.className}, ${box.scrollWidth} px`)"""


def faults_on(page):
    """What is wrong with the screen that is showing."""
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        assert AXE.exists(), "axe-core is missing: run `npm ci` in clients/web."
        # Evaluated, not added as a script, so the page's content security policy stays on.
        page.evaluate(AXE.read_text())
    return page.evaluate(_GRAVE_FINDINGS) + page.evaluate(_TOO_WIDE)
