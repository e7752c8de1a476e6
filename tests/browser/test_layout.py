"""Every screen, on a desktop and on a phone held either way, in light and dark."""

import pytest
from playwright.sync_api import expect
from support import GAMES, PHONE, edit, go_to, in_both_browsers, picture, saved_game

SCREENS = {
    "wide": {"width": 940, "height": 680},
    "upright": PHONE,
    "narrow": {"width": 320, "height": 640},
    "sideways": {"width": 667, "height": 375},
}
# The controls that are too small, and the texts that are too faint, by the measures of WCAG.
FAULTS = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3)
    .map((it) => it / 255).map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4))
    .reduce((sum, it, place) => sum + it * [0.2126, 0.7152, 0.0722][place], 0);
  const background = (it) => {
    const colour = getComputedStyle(it).backgroundColor;
    return (channels(colour)[3] ?? 1) === 1 ? colour : background(it.parentElement);
  };
  const isFaint = (it) => {
    const both = [getComputedStyle(it).color, background(it)].map((colour) => luminance(colour) + 0.05);
    return Math.max(...both) / Math.min(...both) < 4.5;
  };
  const hasText = (it) => [...it.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const isSmall = (it) => Math.min(it.offsetWidth, it.offsetHeight) < 44;
  const isCut = (it) => it.scrollWidth > it.clientWidth + 1;
  return [
    ...shown("a, button, input, select, summary, textarea").filter(isSmall),
    ...shown("body *, input, select").filter((it) => hasText(it) || it.matches("select")).filter(isFaint),
    ...shown("button, .button, .row, .face, .hints div").filter(isCut),
  ].map((it) => it.outerHTML);
}"""

on_the_site = pytest.mark.parametrize("engine", ["site"], indirect=True)


def check(page, view, screen):
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(f"#{view}-board")).to_be_in_viewport(ratio=0.999)
    for scheme in ["light", "dark"]:
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        assert page.evaluate(FAULTS) == [], (view, screen, scheme)
        picture(page, f"{view}-{screen}-{scheme}")


@on_the_site
def test_every_screen_fits_and_can_be_read(page, tmp_path):
    page.click("#hints")
    edit(page, "0 0 2 4/64 32 16 8/128 256 512 1024/16384 8192 4096 2048")
    page.click("#play-from")
    expect(page.locator("#play-view")).to_be_visible()
    go_to(page, "replay")
    page.set_input_files("#replay-file", saved_game(tmp_path, GAMES[1]["actions"]))
    page.locator("#mistakes button").first.click()
    for screen, size in SCREENS.items():
        page.set_viewport_size(size)
        for view in ["play", "edit", "replay"]:
            go_to(page, view)
            if view != "replay":
                expect(page.locator(f"#{view}-hints .best").first).to_be_in_viewport(ratio=0.999)
            check(page, view, screen)
        go_to(page, "train")
        expect(page.locator("#ladder button")).to_have_count(7)
        assert page.evaluate(FAULTS) == []
        picture(page, f"train-{screen}")
        page.locator("#ladder button").nth(1).click()
        expect(page.locator("#drill-view")).to_be_visible()
        check(page, "drill", screen)


@on_the_site
def test_large_text_keeps_every_control_on_a_narrow_screen(page):
    page.set_viewport_size(SCREENS["narrow"])
    page.evaluate("document.documentElement.style.fontSize = '150%'")
    for view in ["play", "train", "edit", "replay"]:
        go_to(page, view)
        picture(page, f"{view}-large-text")


@in_both_browsers
def test_an_error_is_in_view_on_a_phone_after_scrolling(page):
    page.set_viewport_size(PHONE)
    page.fill("#size", "9x9")
    page.click("#new")
    page.evaluate("scrollTo(0, 10000)")
    assert page.evaluate("scrollY") > 100
    expect(page.locator("#problem")).to_contain_text("9x9")
    expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
    assert page.evaluate(FAULTS) == []


@on_the_site
def test_nothing_moves_while_typing_or_scrubbing(page, tmp_path):
    page.set_viewport_size(PHONE)
    edit(page, "2 2/0 0")
    top = "(id) => document.getElementById(id).getBoundingClientRect().top + scrollY"
    tops = set()
    for text, message in [("2 2 4 4 0/0 0 0 0 0", "rank"), ("2 x", "not a tile"), ("2 4/4 2", "No move")]:
        page.fill("#edit-text", text)
        expect(page.locator("#edit-hints")).to_contain_text(message)
        tops.add(page.evaluate(top, "edit-text"))
    assert len(tops) == 1
    go_to(page, "replay")
    page.set_input_files("#replay-file", saved_game(tmp_path, GAMES[1]["actions"][:40]))
    expect(page.locator("#summary")).to_contain_text("Accuracy")
    tops = set()
    for move in range(1, 42, 4):
        page.fill("#scrubber", str(move))
        tops.add(page.evaluate(top, "scrubber"))
    assert len(tops) == 1
