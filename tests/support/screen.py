"""The page, in the words of someone who uses it."""

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.support.launch import wait_until

expect.set_options(timeout=15_000)


class Reruns:
    """Follows a page's websocket, which shows a rerun from the moment that it is requested. The page's markup lags."""

    def __init__(self, page):
        self._is_requested = True  # a page asks for its first run as it loads
        self._is_running = False
        page.on("websocket", self._watch)

    @property
    def are_over(self):
        return not self._is_requested and not self._is_running

    def _watch(self, socket):
        self._is_requested = True
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        if BackMsg.FromString(frame).HasField("rerun_script"):
            self._is_requested = True

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):  # despite its name, it opens every run
            self._is_requested = False
            self._is_running = True
        elif message.HasField("script_finished"):
            self._is_running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN


class Screen:
    def __init__(self, browser, link, width=1440, height=900, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page = self.context.new_page()
        self._reruns = Reruns(self.page)
        self.page.goto(link)
        self.ready()

    def ready(self):
        expect(self.page.get_by_placeholder("Follow up in every pane")).to_be_visible(timeout=60_000)
        self.settle()

    def next_frame(self):
        """Let the page paint, and run the tasks that it has queued, such as reporting a click."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def wait_until(self, condition):
        """Wait for a condition that Playwright's events bring about. They arrive only during a call to the page."""

        def holds():
            self.next_frame()
            return condition()

        return wait_until(holds, 60)

    def wait_for_reruns(self):
        """Wait until the server has begun and ended every rerun that the page has requested."""
        self.wait_until(lambda: self._reruns.are_over)

    def settle(self, widget_timeout=None):
        """Wait for the whole page. Each kind of widget has a script of its own, and they arrive in any order."""
        self.wait_for_reruns()
        self.next_frame()
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0, timeout=widget_timeout)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    def pane(self, number):
        return self.page.locator(f".st-key-pane-{number}")

    def response(self, number):
        return self.pane(number).locator('[class*="st-key-box-response-"]')

    def request(self, number):
        return self.pane(number).locator('[class*="st-key-box-request-"]')

    def status(self, number):
        return self.pane(number).locator(".status")

    def text(self, index):
        return self.page.get_by_label("Text", exact=True).nth(index)

    def press(self, name, within=None, index=0):
        (within or self.page).get_by_role("button", name=name).nth(index).click()

    def open_row(self, within=None, index=0):
        (within or self.page).locator(".row").nth(index).click()

    def tab(self, name, within=None):
        (within or self.page).locator("[role=tab], [role=radio]").filter(has_text=name).last.click()

    def menu(self, name, entry, index=0):
        self.press(name, index=index)
        self.page.get_by_role("menuitem", name=entry, exact=True).click()

    def choose(self, label, option, within=None):
        field = (within or self.page).get_by_role("combobox", name=label, exact=True)
        field.click()
        field.fill(option)
        self.page.get_by_role("option", name=option).first.click()

    def go(self, title):
        self.page.get_by_role("link", name=title).first.click()
        self.settle()

    def run(self):
        self.page.locator(".st-key-run button").first.click()

    def follow_up(self, text):
        self.page.get_by_placeholder("Follow up in every pane").fill(text)
        self.page.keyboard.press("Enter")

    def download(self, within, index=0):
        with self.page.expect_download() as download:
            within.get_by_label("Download").nth(index).click()
        return download.value.path().read_bytes()

    def all_downloads(self):
        """Fetch what every download link leads to. A click could be lost to a rerun that replaces the link."""
        urls = self.page.locator("a[download]").evaluate_all("(links) => links.map((link) => link.href)")
        return [self.context.request.get(url, fail_on_status_code=True).body() for url in urls]
