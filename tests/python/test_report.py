"""The HTML report, in a real browser."""

import shutil

import pytest

import secnvm
from pictured import row, table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
NAME = '<b>a&amp;b</b> id="x" $1$'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    from playwright.sync_api import sync_playwright

    rows = [
        row("anubis", NAME, 3000, warnings=["too <i>short</i>"]),
        row("thoth", NAME, 2000),
        row("scue", NAME, 1, failure="<script>stalled</script>"),
    ]
    source = table(rows, set={"pub.size": "1MiB"}, caveats=["the queues differ"])
    folder = tmp_path_factory.mktemp("report")
    secnvm.plot(source, folder, formats=[])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto((folder / "report.html").as_uri())
        assert (requests, complaints) == ([page.url], [])
        yield page
        browser.close()


def test_it_shows_every_failure_warning_and_setting_as_text(page):
    shown = page.inner_text("body")
    for text in (NAME, "<script>stalled</script>", "too <i>short</i>", "The queues differ."):
        assert text in shown
    assert page.locator("b, i, script").count() == 0
    assert page.locator("svg text", has_text=NAME).count() == 3
    assert page.locator("tr", has_text="pub.size").text_content() == "pub.size1MiB"


def test_each_picture_refers_only_to_its_own_ids(page):
    ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
    assert len(ids) == len(set(ids))
    found = page.eval_on_selector_all(
        "svg",
        r"""all => all.flatMap(svg => [...svg.outerHTML.matchAll(/(?:href="|url\()#([\w-]+)/g)]
            .map(match => svg.contains(document.getElementById(match[1]))))""",
    )
    assert set(found) == {True}


@pytest.mark.long
def test_it_fits_a_phone_and_its_numbers_open_on_a_click_and_in_print(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    first, second = page.locator("details").all()[:2]
    first.locator("summary").click()
    assert first.locator("td").all_inner_texts() == [
        "anubis",
        "1.000",
        "thoth",
        "1.500",
        "scue",
        "n/a",
    ]
    is_shown = "table => table.checkVisibility()"
    assert not second.locator("table").evaluate(is_shown)
    page.emulate_media(media="print")
    assert second.locator("table").evaluate(is_shown)
    page.emulate_media(media="screen")
