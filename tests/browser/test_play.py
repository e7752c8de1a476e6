"""Keys, swipes, hints, autoplay and new games."""

import json
import re

from playwright.sync_api import expect
from support import (
    FIRST_BOARD,
    GAMES,
    PHONE,
    edit,
    expect_board,
    go_to,
    in_both_browsers,
    native,
    play,
    swipe,
)


def test_keys_play_a_reference_game_which_is_saved_and_loaded(page, tmp_path):
    game = GAMES[1]
    assert play(page, game["actions"]) == game["board"]
    expect(page.locator("#ending")).to_contain_text("did not reach 2048")
    page.click("#look")
    expect(page.locator("#ending")).to_be_hidden()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "game.json")
    assert native("replay", tmp_path / "game.json")["board"] == game["board"]
    page.click("#undo")
    page.set_input_files("#load", tmp_path / "game.json")
    expect_board(page, "play", game["board"])


def test_a_swipe_slides_the_tiles_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.evaluate(
        "() => { const real = Element.prototype.animate; window.animated = 0;"
        "Element.prototype.animate = function (...all) { animated++; return real.apply(this, all); }; }"
    )
    swipe(page, "play", "left")
    expect_board(page, "play", "0 0 0 0/2 0 0 0/0 0 0 0/4 0 4 0")
    assert page.evaluate("animated") == 3
    page.tap("#undo")
    expect_board(page, "play", FIRST_BOARD)


@in_both_browsers
def test_a_drag_is_a_swipe_and_a_tap_is_none(page):
    page.tap("#play-board")
    page.drag_and_drop(
        "#play-board", "#play-board", source_position={"x": 250, "y": 90}, target_position={"x": 90, "y": 99}
    )
    expect_board(page, "play", "0 0 0 0/2 0 0 0/0 0 0 0/4 0 4 0")


@in_both_browsers
def test_keys_go_to_the_board_after_a_click_and_to_a_control_after_tab(page):
    page.click("#new")
    expect(page.locator("#game-name")).to_contain_text("game 1 of seed 42")
    page.keyboard.press("Space")
    page.click("#hints")
    page.keyboard.press("Space")
    page.click("#agent")
    page.keyboard.press("Escape")
    page.select_option("#agent", "expectimax")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#moves")).not_to_have_text("0")
    expect(page.locator("#agent")).to_have_value("expectimax")
    expect(page.locator("#game-name")).to_contain_text("game 1 of seed 42")
    expect(page.locator("#hints")).to_have_attribute("aria-pressed", "true")

    while page.evaluate("document.activeElement.id") != "agent":
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#agent")).to_have_value("montecarlo")


def test_hints_follow_the_agent_which_is_remembered_for_each_size(page):
    expect(page.locator("#agent option").first).to_have_text("The champion, thinking longest")
    board = play(page, "ldr")
    page.click("#hints")
    hint = native("analyze", board)
    expect(page.locator("#play-hints .caption")).to_contain_text(
        "that the champion would go on to score. Chance of 2048: over 99%"
    )
    best = page.locator("#play-hints .best", has_text=hint["best"])
    expect(best).to_contain_text(f"{hint['moves'][hint['best']]['value']:,.0f}")
    expect(page.locator(f"#play-board .arrow.best[data-move={hint['best']}]")).to_have_count(1)
    page.select_option("#agent", "expectimax")
    expect(page.locator("#play-hints .caption")).to_contain_text("a simple search")
    for size, agent in [("5x5", "champion:level=2"), ("4x4", "expectimax")]:
        page.fill("#size", size)
        page.click("#new")
        expect(page.locator("#agent")).to_have_value(agent)


def test_autoplay_gives_the_agents_own_game_under_the_other_rules(page):
    game = next(
        game for game in GAMES if (game["agent"], game["rules"], game["game"]) == ("random", "6561", 0)
    )
    page.select_option("#rules", "6561")
    page.fill("#game", "0")
    page.click("#new")
    expect(page.locator("#play-board .slot:not(.tile)")).to_have_count(9)
    page.select_option("#agent", "random")
    page.fill("#speed", "8")
    page.click("#autoplay")
    expect_board(page, "play", game["board"])
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#best")).to_have_text("0")


def test_seeds_may_be_random_and_game_numbers_are_exact(page):
    page.fill("#game", str(2**64 - 2))
    page.click("#new")
    expect(page.locator("#game-name")).to_contain_text(f"game {2**64 - 2} of")
    page.reload()
    page.click("#new")
    expect(page.locator("#game-name")).to_contain_text(f"game {2**64 - 1} of")
    with page.expect_download() as download:
        page.click("#save")
    assert json.loads(download.value.path().read_text())["game"] == 2**64 - 1
    page.fill("#seed", "Random")
    for _ in range(2):
        before = page.inner_text("#game-name")
        page.click("#new")
        expect(page.locator("#game-name")).not_to_have_text(before)
        expect(page.locator("#game-name")).to_have_text(re.compile(r"game 0 of seed \d{8}"))


def test_a_win_gets_a_banner_and_the_game_goes_on(page):
    edit(page, "1024 1024 0 0/0 0 0 0/0 0 0 0/0 0 0 2")
    page.click("#play-from")
    expect(page.locator("#play-view")).to_be_visible()
    play(page, "l")
    swipe(page, "play", "right")
    expect(page.locator("#moves")).to_have_text("2")
    expect(page.locator("#win")).to_contain_text("You reached 2048!")
    page.click("#keep-going")
    expect(page.locator("#win")).to_be_hidden()
    go_to(page, "replay")
    expect(page.locator("#replay-name")).to_have_text("This game: 2 moves")
    assert page.get_attribute("#replay-board", "aria-label") != FIRST_BOARD


def test_a_double_click_deals_one_game_and_other_rules_keep_a_chosen_size(page):
    page.dblclick("#new")
    expect(page.locator("#game-name")).to_contain_text("game 1 of")
    page.fill("#size", "5x5")
    page.select_option("#rules", "6561")
    page.click("#new")
    expect(page.locator("#play-board .slot:not(.tile)")).to_have_count(25)
    expect(page.locator("#game-name")).to_contain_text("game 2 of")


def test_a_file_that_is_no_game_or_is_cut_short_is_called_so(page, tmp_path):
    for content, complaint in [
        (b"\x89PNG\r\n\x1a\n\0\0", "This is no game"),
        (b'{"format":2,"ru', "cut short"),
    ]:
        (tmp_path / "file").write_bytes(content)
        page.set_input_files("#load", tmp_path / "file")
        expect(page.locator("#problem")).to_contain_text(complaint)
        expect(page.locator("#problem")).not_to_contain_text("`")
