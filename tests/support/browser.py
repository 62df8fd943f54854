"""People at the page in a real browser, each on their own device.

    gm = people.start_campaign("rebels")
    ana = people.join(gm, "Ana")  # on a phone
    ana.take("Roll dice", {"Dice": "d20", "Who sees it": "Everyone"})
    expect(gm.feed).to_contain_text("Ana rolls 1d20")

These tests are synchronous. To set a scene quickly, `person.send(command)` goes round the page.
"""

import os
import re
import shutil
import uuid
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.contexts import ContextPool
from tests.support.servers import HOST_KEY

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 20_000

# The browser logs every refusal and dropped connection, which tests bring about on purpose.
_NETWORK_NOISE = re.compile(r"status of 4\d\d .*/api/v1/|net::ERR_|WebSocket connection to")

# No connection is kept, since tests restart their servers.
_HTTP = httpx.Client(timeout=PATIENCE_MS / 1000, limits=httpx.Limits(max_keepalive_connections=0))

expect.set_options(timeout=PATIENCE_MS)


def find_chromium(playwright):
    """ROLLBOOK_CHROMIUM, else one on the PATH, else Playwright's own; None if there is none."""
    # The headless shell is the same engine without a browser's windows, at half the CPU.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    names += ("google-chrome", "google-chrome-stable")
    own = playwright.chromium.executable_path
    found = (os.environ.get("ROLLBOOK_CHROMIUM"), *map(shutil.which, names))
    return next(filter(None, found), own if Path(own).exists() else None)


def launch(playwright, *flags):
    path = find_chromium(playwright)
    if path is None:
        pytest.skip("No Chromium: run `playwright install chromium`, or set ROLLBOOK_CHROMIUM.")
    # Left to choose, Playwright starts its own headless shell.
    path = None if path == playwright.chromium.executable_path else path
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *flags])


def _named(scope, role, name):
    return scope.get_by_role(role, name=name, exact=True)


def _button(scope, label):
    """By its label, whatever note an offer has under it."""
    before_note = "normalize-space(substring-before(., .//small))"
    noted = scope.locator(f'xpath=.//button[.//small][{before_note} = "{label}"]')
    return _named(scope, "button", label).or_(noted).filter(visible=True).first


class Person:
    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.feed = page.get_by_role("list", name="Feed", include_hidden=True)
        self.main = page.locator("main .page")
        self.prompts = page.get_by_role("region", name="Waiting for you")
        self.dialog = page.locator("dialog[open]").last
        self.message = page.get_by_label("Message", exact=True)

    def visit(self, url):
        self.page.goto(url)
        return self

    def join(self, invite, name):
        self.visit(invite).page.get_by_label("Your name").fill(name)
        self.press("Join the table")
        return self.wait_until_live()

    def wait_until_live(self):
        expect(self.page.locator(".connection")).to_have_attribute("data-status", "live")
        return self

    def tab(self, title):
        tabs = self.page.locator("nav")
        # A change of role replaces the tabs, and one that has just gone isn't under More.
        is_folded = "tab => tab.isConnected && !tab.checkVisibility()"
        if tabs.get_by_text(title, exact=True).evaluate(is_folded):
            _named(tabs, "button", "More").click()
            tabs = self.dialog
        _named(tabs, "button", title).click()

    def card(self, title):
        return _named(self.main, "region", title)

    def press(self, label, within=None):
        """Press the first button in sight with this label."""
        _button(within or self.page, label).click()

    def pause_between_taps(self):
        """Wait until a press no longer counts as a double tap. A locator's `click` does so too."""
        expect(self.page.locator(".tap-cover")).to_have_count(0)

    def take(self, label, answers=None, within=None):
        """Press an offer that opens a dialog, fill it in and submit it."""
        self.press(label, within)
        self.fill(answers or {})
        self.submit()

    def fill(self, answers):
        """Answer the open form's questions, by their labels and in order.

        Text: a str. Number: an int. Toggle: a bool. Choice: an option's label. Choices, order and
        list: a list of labels or texts. Ratings: a dict from option labels to ints.
        """
        for label, answer in answers.items():
            self._settle()
            whole = re.compile(rf"^{re.escape(label)}$".replace("/", r"\/"))
            titled = self.page.locator(".field-label").filter(has_text=whole)
            field = self.dialog.locator("[data-widget]").filter(has=titled)
            _WIDGETS[field.get_attribute("data-widget")](field, answer)
        self._settle()

    def submit(self, confirm=False):
        """Submit the open dialog and see it close. With `confirm`, say yes to its warning."""
        self.dialog.locator("[type=submit]").click()
        if confirm:
            self.press("Go ahead")
        dialogs = self.page.locator("dialog[open]")
        self.page.wait_for_function(
            "() => !document.querySelector('dialog[open]:not(:has([role=alert]))')"
        )
        assert dialogs.get_by_role("alert").all_inner_texts() == []

    def say(self, text):
        if not self.message.is_visible():
            self.tab("Story")
        self.message.fill(text)
        self.message.press("Enter")

    def look_back(self, seq):
        if not self.page.get_by_role("slider", name="Timeline").is_visible():
            self.press("Look back")
        self.page.get_by_role("slider", name="Timeline").fill(str(seq))
        timeline = self.page.get_by_role("region", name="Looking back")
        expect(timeline).to_have_attribute("aria-busy", "false")

    def download(self, label, folder):
        """Press a button that saves a file, and give the file's path."""
        with self.page.expect_download() as started:
            self.press(label, self.dialog)
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    @property
    def held(self):
        """The seat that this device used last: its `campaign`, `seat` and `token`."""
        return self.page.evaluate("JSON.parse(localStorage['rollbook:seats'])[0]")

    def request(self, path, body=None):
        held = self.held
        return _request(self.server, f"campaigns/{held['campaign']}/{path}", held["token"], body)

    def send(self, command):
        return self.request("commands", {"id": uuid.uuid4().hex, "command": command})["seq"]

    def view(self):
        return self.request("view")["view"]

    def recorded(self, kind):
        """The commands or events of one type that this seat can read in the log."""
        bodies, after = [], 0
        while entries := self.request(f"entries?after={after}")["entries"]:
            bodies += [part.get("body", {}) for entry in entries for part in entry["parts"]]
            after = entries[-1]["seq"]
        return [body for body in bodies if body.get("type") == kind]

    def _settle(self):
        expect(self.dialog.locator("form[aria-busy=true]")).to_have_count(0)


def _request(server, path, token, body=None):
    answer = _HTTP.request(
        "GET" if body is None else "POST",
        f"{server.url}api/v1/{path}",
        json=body,
        headers={"Authorization": f"Bearer {token}"},
    )
    assert answer.is_success, answer.text
    return answer.json()


def _choose_several(field, labels):
    for box in field.get_by_role("checkbox").all():
        if box.get_attribute("aria-label") not in labels and box.is_checked():
            box.uncheck()
    for label in labels:
        _named(field, "checkbox", label).check()


def _list(field, texts):
    while field.get_by_role("textbox").first.input_value():
        field.get_by_role("button", name="Remove").first.click()
    for index, text in enumerate(texts):
        field.get_by_role("textbox").nth(index).fill(text)


def _order(field, labels):
    for label in reversed(labels):
        while (up := _named(field, "button", f"Move {label} up")).is_enabled():
            up.click()


def _rate(field, ratings):
    for label, rating in ratings.items():
        row = field.locator(".rating").filter(has=field.page.get_by_text(label, exact=True))
        if row.get_by_role("combobox").count():
            row.get_by_role("combobox").select_option(str(rating))
            continue
        if row.get_by_role("spinbutton").count():
            row.get_by_role("spinbutton").fill(str(rating))
            continue
        dots = row.locator(".dot-picker button")
        for _ in range(2):  # to none: down to one dot, then that one off
            if row.get_by_role("button", pressed=True).count() != rating:
                dots.nth(max(rating - 1, 0)).click()


_WIDGETS = {
    "text": lambda field, text: field.get_by_role("textbox").fill(text),
    "number": lambda field, number: field.get_by_role("spinbutton").fill(str(number)),
    "toggle": lambda field, on: field.get_by_role("checkbox").set_checked(on),
    "choice": lambda field, label: _named(field, "radio", label).check(),
    "choices": _choose_several,
    "list": _list,
    "order": _order,
    "ratings": _rate,
}


class People:
    """Use it in a `with`, which fails on any console error, such as a breach of the CSP."""

    def __init__(self, browser, server):
        self.server = server
        self.errors = []
        self._browser = browser
        self._devices = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self._devices.close()
        assert self.errors == []

    def device(self, size=DESKTOP, fresh=False, **options):
        """Ask for a `fresh` one to start with empty caches, or to change its clock or network."""
        options |= {**size, "reduced_motion": "reduce"}
        pooled = isinstance(self._browser, ContextPool) and not fresh
        opening = self._browser.borrow if pooled else self._browser.new_context
        context = self._devices.enter_context(opening(**options))
        context.set_default_timeout(PATIENCE_MS)
        for event, listener in (("console", self._note), ("weberror", self._note_fault)):
            context.on(event, listener)
            self._devices.callback(context.remove_listener, event, listener)
        return Person(context.new_page(), self.server)

    def start_campaign(self, ruleset="rebels", name="The Long Night", size=DESKTOP):
        """The GM, Gus, at a new table."""
        return self.device(size).visit(self.create(ruleset, name)["seat_url"]).wait_until_live()

    def invite(self, ruleset="rebels"):
        """The invite to a new table whose GM isn't at the page."""
        made = self.create(ruleset, "The Long Night")
        path = f"campaigns/{made['campaign']}/invite"
        return _request(self.server, path, made["token"])["invite_url"]

    def join(self, gm, name, size=PHONE):
        return self.device(size).join(gm.request("invite")["invite_url"], name)

    def create(self, ruleset, name="The Long Night"):
        body = {"name": name, "ruleset": ruleset, "gm_name": "Gus"}
        return _request(self.server, "campaigns", HOST_KEY, body)

    def _note_fault(self, fault):
        self.errors.append(str(fault.error))

    def _note(self, message):
        text = f"{message.text} {message.location['url']}"
        if message.type == "error" and not _NETWORK_NOISE.search(text):
            self.errors.append(text)
