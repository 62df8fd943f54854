"""Browser contexts that one test after another uses.

A new context costs a renderer process, and the download and compiling of the page. A pooled one
keeps those. Each use gets a new tab and empty storage, so only the caches are shared.
"""

from collections import defaultdict
from contextlib import contextmanager
from urllib.parse import urlsplit

FLAGS = [
    # A context's tabs share one process.
    "--renderer-process-limit=1",
    "--disable-site-isolation-trials",
    # Fewer processes pass fewer messages. This list replaces Playwright's, so it repeats that too.
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",
    "--js-flags=--max-opt=1",  # short tests don't repay the optimising compilers
]


class ContextPool:
    def __init__(self, browser):
        self.new_context = browser.new_context
        self._idle = defaultdict(list)

    @contextmanager
    def borrow(self, **options):
        idle = self._idle[repr(options)]
        # The blank tab keeps the process alive between uses.
        blank = idle.pop() if idle else self.new_context(**options).new_page()
        context, origins = blank.context, set()

        def note_origin(frame):
            address = urlsplit(frame.url)
            if address.netloc:
                origins.add(f"{address.scheme}://{address.netloc}")

        def watch(page):
            page.on("framenavigated", note_origin)

        context.on("page", watch)
        yield context
        context.remove_listener("page", watch)
        for page in context.pages:
            if page is not blank:
                page.close()
        tools = context.new_cdp_session(blank)
        for origin in origins:
            tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        tools.detach()
        idle.append(blank)
