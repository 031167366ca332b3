"""The page, in the words of someone who uses it."""

from playwright.sync_api import expect

expect.set_options(timeout=15_000)


class Screen:
    def __init__(self, browser, link, width=1440, height=900, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page = self.context.new_page()
        self.page.goto(link)
        self.ready()

    def ready(self):
        expect(self.page.get_by_placeholder("Follow up in every pane")).to_be_visible(timeout=60_000)
        self.settle()

    def settle(self):
        """Wait for the whole page. Each kind of widget has a script of its own, and they arrive in any order."""
        self.page.wait_for_timeout(150)  # a rerun that was just asked for does not show yet
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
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

    def tab(self, name, within=None):
        (within or self.page).get_by_role("radio", name=name).last.click()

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
