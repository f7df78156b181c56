"""A reviewer's work in `mads serve`, in Chromium. A script's error or a request elsewhere fails a test."""

import asyncio
import http.client
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mads_core.offline import OfflineModel
from tests.support.browser import CHROMIUM, NO_CHROMIUM, chromium
from tests.support.command import OFFLINE, mads
from tests.support.editor import CHANGES_FILE, row_of, rows_in
from tests.support.google_ads import FakeGoogleAds
from tests.support.mugs import SITE, Shop
from tests.support.results import optimize, reports_of
from tests.support.scripts import FINISH, FunctionModel, call, turn
from tests.support.serving import served
from tests.support.vendors import KEY, MODELS, FakeVendor

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason=NO_CHROMIUM)
PATIENCE = 60_000


def done(work):
    """Playwright runs a loop of its own in this thread."""
    with ThreadPoolExecutor(1) as other:
        return other.submit(asyncio.run, work).result()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with chromium() as browser:
        yield browser


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path, ("Harbor Mug", "Meadow Mug", "Summit Mug"))
    done(shop.generate())
    return shop


@pytest.fixture
def visit(browser, tmp_path):
    """Starts the server on the first call, and opens another tab on each."""
    trouble, addresses = [], []

    def note(happening):
        if "ERR_INTERNET_DISCONNECTED" not in str(happening):
            trouble.append(happening)

    def open_tab(*arguments, env=None, **options):
        if not addresses:
            addresses.append(stack.enter_context(served(tmp_path, *arguments, env=env)))
        page = stack.enter_context(browser.new_page(**options))
        page.set_default_timeout(PATIENCE)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, note)
        page.on("request", lambda request: request.url.startswith(addresses[0]) or note(request))
        page.goto(addresses[0])
        return page

    with ExitStack() as stack:
        yield open_tab
    assert trouble == []


def card_of(page, name):
    return page.locator(f"[id='at/kiln-yard-catalog/{name.lower().replace(' ', '-')}']")


def field(around, label):
    return around.get_by_label(label, exact=True)


def button(around, name):
    return around.get_by_role("button", name=name, exact=True)


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def has_edits(page, count):
    expect(page.locator(".pending summary")).to_contain_text(f"{count or 'No'} unsaved edit")


def save(page):
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text("aved")


def rows_of(shop):
    return rows_in(shop.runs[-1] / "google-ads/editor/account.csv")


def texts_in(row, stem):
    return [cell for name, cell in row.items() if name.startswith(stem) and name[-1].isdigit()]


def test_a_review_by_mouse_reaches_the_editor_file_and_outlasts_an_update(shop, visit):
    page = visit()
    card = card_of(page, "Harbor Mug")
    card.scroll_into_view_if_needed()
    card.locator(".headline span").first.click()
    headline = field(card, "Headline 1")
    headline.fill("A Mug for Mornings on the Old Quay")
    expect(card.locator(".headline")).to_contain_text("on the Old Quay")
    expect(card.locator(".count.over")).to_have_text("34/30")
    expect(card.locator(".messages .error")).to_contain_text("limit is 30")
    headline.fill("A Mug for the Quay")
    field(card, "Pin headline 1").select_option("2")
    has_edits(page, 2)
    field(card, "Max CPC").fill("1,75")
    field(card, "Add a keyword").click()
    enter(field(card, "Add a keyword"), "[quay mug], pier mug")
    has_edits(page, 4)
    button(card_of(page, "Meadow Mug"), "Pause").click()
    campaign = page.locator("[id='at/kiln-yard-catalog']")
    field(campaign, "Daily budget").fill("20")
    campaign.get_by_text("Add a callout").click()
    field(campaign, "New callout: text").fill("Glazed Twice")
    button(campaign, "Add").click()
    has_edits(page, 7)
    expect(page.locator(".bar .total")).to_contain_text("$60.00 → $53.00")
    field(campaign, "Name of a new group").fill("Espresso Sets")
    button(campaign, "Add the group").click()
    expect(card_of(page, "Espresso Sets")).to_be_in_viewport()

    page.get_by_text("The lines that the ads share").click()
    shared = field(page, "Shared headline 1").input_value()
    enter(field(page, "Shared headline 1"), "Fired in Our Own Kiln")
    has_edits(page, 9)
    page.locator("[data-confirm]").first.check()
    has_edits(page, 10)
    page.reload()
    has_edits(page, 10)
    save(page)
    with page.expect_download() as file:
        page.locator(".verdict").get_by_role("link", name="google-ads/", exact=False).last.click()
    assert "google-ads/editor/changes.csv" in zipfile.ZipFile(file.value.path()).namelist()

    for runs in (2, 3):
        rows = rows_of(shop)
        ad = row_of(rows, "Ad type", "Harbor Mug")
        assert len(shop.runs) == runs
        assert (ad["Headline 1"], ad["Headline 1 position"]) == ("A Mug for the Quay", "2")
        assert row_of(rows, "", "Harbor Mug")["Max CPC"] == "1.75"
        assert row_of(rows, "Keyword", "Harbor Mug", Keyword="quay mug")["Criterion Type"] == "Exact"
        assert row_of(rows, "", "Meadow Mug")["Ad Group Status"] == "Paused"
        assert row_of(rows, Campaign="Kiln Yard - Catalog")["Budget"] == "20.00"
        assert row_of(rows, "Callout text", Callout_text="Glazed Twice")
        assert row_of(rows, "Keyword", "Espresso Sets")["Keyword"] == "espresso sets"
        headlines = [text for row in rows for text in texts_in(row, "Headline")]
        assert (headlines.count("Fired in Our Own Kiln") > 2, shared in headlines) == (True, False)
        shop.items["harbor-mug"]["description"] = "Thrown by hand in porcelain."
        shop.save()
        assert runs == 3 or mads("update", "out", *OFFLINE, cwd=shop.folder).returncode == 0


def test_a_review_by_keyboard_alone(shop, visit):
    page = visit()
    keys = page.keyboard

    def tab_to(label):
        for _ in range(200):
            keys.press("Tab")
            name = page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")
            if name.startswith(label):
                return
        pytest.fail(f"no {label} within reach")

    def type_over(text, then="Enter"):
        keys.press("ControlOrMeta+a")
        keys.insert_text(text)
        keys.press(then)

    keys.type("/summit mug")
    expect(page.locator("#matches")).to_contain_text("summit mug")
    tab_to("Group name")
    type_over("Peaks")
    tab_to("Max CPC")
    type_over("9", then="Escape")
    tab_to("Add a negative")
    type_over("plastic")
    # The filter has unfolded the headlines, since they hold its words.
    tab_to("Headline 1")
    type_over("Drink From the Top", then="ArrowDown")
    expect(field(card_of(page, "Summit Mug"), "Headline 2")).to_be_focused()
    removed = page.evaluate("document.activeElement.value")
    tab_to("Remove headline 2")
    keys.press("Space")
    has_edits(page, 4)
    expect(field(card_of(page, "Summit Mug"), "Headline 2")).to_be_focused()
    tab_to("Landing page")
    type_over(f"{SITE}/peaks", then="ControlOrMeta+s")
    expect(page.locator("#notice")).to_contain_text("Saved")
    rows = rows_of(shop)
    ad = row_of(rows, "Ad type", "Peaks")
    assert (ad["Headline 1"], ad["Final URL"]) == ("Drink From the Top", f"{SITE}/peaks")
    assert removed not in texts_in(ad, "Headline")
    assert float(row_of(rows, "", "Peaks")["Max CPC"]) * 100 == shop.group("Summit Mug").max_cpc
    assert "Negative" in row_of(rows, "Keyword", "Peaks", Keyword="plastic")["Criterion Type"]


def test_an_error_stops_a_save_and_any_edit_can_be_undone_and_any_run_restored(shop, visit):
    page, first = visit(), rows_of(shop)
    card = card_of(page, "Harbor Mug")
    enter(field(card, "Add a negative"), "harbor mug")
    name = "<img src=x onerror=alert()> \"'</script>"
    enter(field(card, "Group name"), name)
    has_edits(page, 2)
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text("Mend the errors")
    button(page.locator(".steps li", has_text="Negative added"), "Undo").click()
    has_edits(page, 1)
    save(page)
    assert row_of(rows_of(shop), "", name)
    page.get_by_role("link", name="History").click()
    expect(page.locator(".history .current")).to_contain_text(name)
    assert page.locator("img").count() == 0
    page.get_by_text("Restore this run").last.click()
    page.get_by_role("button", name="Restore").click()
    expect(page.locator(".history .current")).to_contain_text("Restored")
    assert (len(shop.runs), rows_of(shop)) == (3, first)


def test_what_is_refused_or_never_arrives_is_counted_and_stops_a_save(shop, visit):
    page = visit()
    card, unkept = card_of(page, "Harbor Mug"), page.locator("#unkept")
    enter(field(card, "Max CPC"), "lots")
    enter(field(card, "Add a negative"), "tin")
    has_edits(page, 1)
    expect(unkept).to_contain_text("1 field")
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text("Nothing was saved")
    expect(field(card, "Max CPC")).to_be_focused()
    page.context.set_offline(True)
    enter(field(card, "Max CPC"), "$1.10")
    enter(field(card, "Add a negative"), "toy")
    expect(unkept).to_contain_text("2 fields")
    page.context.set_offline(False)
    has_edits(page, 3)
    expect(unkept).to_be_hidden()
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text("Saved as")
    assert (len(shop.runs), row_of(rows_of(shop), "", "Harbor Mug")["Max CPC"]) == (2, "1.10")


def test_quick_hands_make_just_the_edits_that_they_meant(shop, visit):
    page, before = visit(), shop.group("Harbor Mug")
    card = card_of(page, "Harbor Mug")
    # No answer comes until all is typed.
    page.evaluate("void server.inTurn(() => new Promise((resume) => (window.resume = resume)))")
    field(card, "Add a negative").press_sequentially("carbon\nused\ntoy\n")
    page.evaluate("resume()")
    has_edits(page, 3)
    for count in (1, 2):
        card.locator(".keywords .remove").first.dispatch_event("click", {"detail": count})
        has_edits(page, 4)
    card.get_by_text("Edit the").click()
    line = card.locator(".line:has([data-everywhere])").first
    line.locator("[data-everywhere]").check()
    for count, text in ((5, "Fired in Our Klin"), (6, "Fired in Our Kiln")):
        enter(line.locator("> input"), text)
        has_edits(page, count)
    save(page)
    rows = rows_of(shop)
    own = {row.get("Keyword") for row in rows if row.get("Ad Group") == "Harbor Mug"}
    assert {"carbon", "used", "toy", *(each.text for each in before.keywords[1:])} <= own
    headlines = [text for row in rows for text in texts_in(row, "Headline")]
    assert (headlines.count("Fired in Our Kiln") > 2, "Fired in Our Klin" in headlines) == (True, False)


def test_what_waits_for_a_slow_server_outlasts_a_reload(shop, visit):
    page = visit()
    card = card_of(page, "Harbor Mug")
    page.evaluate("void server.inTurn(() => new Promise(() => {}))")
    field(card, "Add a negative").press_sequentially("carbon\nused\n")
    enter(field(card, "Max CPC"), "1.10")
    enter(field(card, "Group name"), "Meadow Mug")
    button(card_of(page, "Summit Mug"), "Pause").click()
    field(card, "Add a keyword").press_sequentially("quay mug")
    page.reload()
    has_edits(page, 5)
    expect(page.locator(".pending summary")).to_contain_text("1 set aside")
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text("Saved as")
    rows = rows_of(shop)
    assert {"carbon", "used", "quay mug"} <= {row.get("Keyword") for row in rows}
    assert row_of(rows, "", "Harbor Mug")["Max CPC"] == "1.10"
    assert row_of(rows, "", "Summit Mug")["Ad Group Status"] == "Paused"


def test_a_stale_tab_overwrites_no_pin(shop, visit):
    one, other = visit(), visit()
    other.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    for page, position in ((one, "2"), (other, "3")):
        card_of(page, "Harbor Mug").get_by_text("Edit the").click()
        pin = field(card_of(page, "Harbor Mug"), "Pin headline 1")
        pin.select_option(position)
        has_edits(page, 1)
    expect(other.locator("#notice")).to_contain_text("try again")
    expect(pin).to_have_value("2")


def test_the_bar_covers_no_message_of_the_field_in_use(shop, visit):
    page = visit(viewport={"width": 320, "height": 640})
    card = card_of(page, "Harbor Mug")
    card.get_by_text("Edit the").click()
    headline = field(card, "Headline 5")
    headline.focus()
    headline.evaluate("box => box.scrollIntoView({block: 'end'})")
    page.keyboard.insert_text("A Mug for Mornings on the Old Quay ")
    message = card.locator(".messages .error").last
    expect(message).to_contain_text("limit is 30")
    place = message.bounding_box()
    assert place["y"] + place["height"] <= page.locator(".bar").bounding_box()["y"]


def test_a_stale_tab_is_told_and_loses_nothing(shop, visit):
    one, other = visit(), visit()
    # As a tab in the background, it does not ask for news.
    other.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    bid = field(card_of(other, "Harbor Mug"), "Max CPC")
    bid.fill("3")
    enter(field(card_of(one, "Harbor Mug"), "Max CPC"), "2")
    has_edits(one, 1)
    other.evaluate("server.inTurn(() => parts.render([document.querySelector('.bar')]))")
    expect(other.locator("#notice")).to_contain_text("behind another tab")
    bid.press("Enter")
    expect(card_of(other, "Harbor Mug")).to_contain_text('has since become "2.00"')
    expect(bid).to_have_value("3")
    bid.press("Enter")
    has_edits(one, 2)
    shop.add("Quay Mug")
    done(shop.update())
    button(one, "Go to the newest run").click()
    expect(card_of(one, "Quay Mug")).to_be_visible()
    save(one)
    assert row_of(rows_of(shop), "", "Harbor Mug")["Max CPC"] == "3.00"
    assert row_of(rows_of(shop), "", "Quay Mug")


def test_a_plan_is_corrected_and_then_written(tmp_path, visit):
    shop = Shop(tmp_path)
    shop.save()
    assert mads("generate", "--plan-only", *OFFLINE, cwd=tmp_path).returncode == 0
    page = visit()
    campaign = page.locator("[id='at/kiln-yard-catalog']")
    enter(field(campaign, "Daily budget"), "12")
    button(campaign, "Remove Ember Cup").click()
    enter(field(card_of(page, "Harbor Mug"), "Planned group"), "Quay")
    has_edits(page, 3)
    save(page)
    button(page, "Write the ads with offline").click()
    expect(page.locator("#verdict")).to_have_text("Ready to import")
    rows = rows_of(shop)
    assert row_of(rows, Campaign="Kiln Yard - Catalog")["Budget"] == "12.00"
    assert {"Quay", "Ember Cup"} & {row.get("Ad Group") for row in rows} == {"Quay"}


def test_an_optimizations_changes_are_decided_one_by_one(shop, visit):
    searches = [("mug shots", 300, 0), ("glazed gift mug", 60, 30), ("mug cake", 4, 0)]
    done(optimize(shop, reports_of(shop, {"Summit Mug": 0}, searches), is_imported=False))
    page = visit()
    changes = page.locator("#changes [role=row]")
    for count, (row, choice) in enumerate(
        (
            (changes.filter(has_text="Pause group"), "Decline"),
            (changes.filter(has_text="Add negative"), "Decline"),
            (page.locator("#unconverted [role=row]", has_text="mug cake"), "Exclude"),
        ),
        1,
    ):
        button(row.first, choice).click()
        has_edits(page, count)
    button(changes.filter(has_text="Add negative").first, "Accept").click()
    has_edits(page, 2)
    for is_imported in (True, False):
        page.locator("#imported").set_checked(is_imported)
        page.reload()
        expect(page.locator("#imported")).to_be_checked(checked=is_imported)
    # The page's regular look for news may fall in the moment when it is left.
    page.evaluate("navigation.onnavigate = () => document.dispatchEvent(new Event('visibilitychange')); 0")
    button(page, "Save").click()
    expect(page.locator(".verdict")).to_contain_text("In place of the change file")
    expect(page.locator("#notice")).to_contain_text(f"Saved as run {shop.runs[-1].name}")
    page.reload()
    expect(page.locator("#notice")).to_be_empty()
    rows = rows_in(shop.runs[-1] / CHANGES_FILE)
    assert "Summit Mug" not in {row.get("Ad Group") for row in rows}
    assert sum("Negative" in row.get("Criterion Type", "") for row in rows) == 2


def test_an_instruction_on_a_group_runs_a_revision(shop, visit):
    async def warmer(request, brief):
        if "revision" not in brief:
            return await OfflineModel().complete(request)
        (present,) = brief["present_ad_groups"]
        present["rsa"]["headlines"][1] = brief["revision"]["instruction"]
        await asyncio.sleep(1)
        return turn(call("upsert_ad_group", **present), FINISH)

    with FakeVendor(FunctionModel(warmer)) as vendor:
        provider = ("--provider", "anthropic", "--model", MODELS["anthropic"], "--base-url", vendor.url)
        page = visit(*provider, env={"ANTHROPIC_API_KEY": KEY})
        enter(field(card_of(page, "Harbor Mug"), "Instruction for this group"), "A Warmer Mug")
        expect(page.get_by_role("log")).to_contain_text("started")
        expect(page.locator("#changes")).to_contain_text("A Warmer Mug")
    assert row_of(rows_of(shop), "Ad type", "Harbor Mug")["Headline 2"] == "A Warmer Mug"


def test_a_push_is_shown_and_sent_only_once_it_is_confirmed(shop, visit):
    with FakeGoogleAds() as google:
        page = visit(env=google.environment)
        page.get_by_role("link", name="Google Ads").click()
        enter(page.get_by_label("Customer ID"), "123-456-7890")
        expect(page.locator("#plan")).to_contain_text("Create: 3 campaigns")
        page.get_by_role("button", name="Send").click()
        assert (page.locator(":invalid[type=checkbox]").count(), google.operations) == (1, [])
        page.get_by_label("I have read this plan").check()
        page.get_by_role("button", name="Send").click()
        expect(page.locator("#notice")).to_contain_text("Sent")
        assert [each["status"] for each in google.account.all("campaign")] == ["PAUSED"] * 3


def test_no_page_overflows_a_small_phone(shop, visit):
    page = visit(viewport={"width": 320, "height": 640})
    enter(field(card_of(page, "Harbor Mug"), "Group name"), "long" * 30)
    has_edits(page, 1)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.goto(page.url.replace("account", "history"))
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_only_its_own_pages_with_the_token_are_answered(shop):
    with served(shop.folder) as address:
        url = urlsplit(address)

        def status(path, method="GET", body=None, **headers):
            with closing(http.client.HTTPConnection(url.netloc)) as connection:
                connection.request(method, path, body, headers)
                return connection.getresponse().status

        files = f"{url.path}files/{shop.runs[0].name}"
        assert url.hostname == "127.0.0.1"
        assert [status(f"{url.path}account"), status(f"{files}/report.html")] == [200, 200]
        assert [status("/"), status("/account"), status(f"{url.path[:-2]}/account")] == [403] * 3
        assert status(f"{url.path}account", Host=f"other.example:{url.port}") == 403
        assert status(f"{url.path}save", "POST", "{}", Origin="https://other.example") == 403
        assert status(f"{url.path}edit", "POST", '{"edit": {"do": "explode"}}') == 400
        assert [status(f"{files}/workspace.json"), status(f"{files}/..%2F..%2Fbusiness.toml")] == [404] * 2
        taken = mads("serve", "--no-open", cwd=shop.folder)
        assert (taken.returncode, "another `mads serve`" in taken.stderr) == (2, True)


def test_without_a_run_it_says_what_to_do(tmp_path):
    said = mads("serve", "--no-open", cwd=tmp_path)
    assert (said.returncode, "mads generate" in said.stderr) == (2, True)
