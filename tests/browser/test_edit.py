"""The Edit view."""

from playwright.sync_api import expect
from support import FIRST_BOARD, edit, expect_board, go_to


def test_a_bad_position_leaves_nothing_of_the_last(page):
    edit(page, "0 0 2 0/8 4 0 0/16 32 64 4/2048 512 256 128")
    expect(page.locator("#edit-hints .caption")).to_be_visible()
    page.fill("#edit-text", "2 <b>/0 0")
    expect(page.locator("#problem")).to_contain_text("“<b>” is not a tile")
    expect(page.locator("#edit-view .best, #edit-board .tile")).to_have_count(0)
    expect(page.locator("#play-from")).to_be_disabled()
    page.locator("#edit-board .slot").first.click()
    expect(page.locator("#problem")).to_contain_text("Mend it first")
    expect(page.locator("#edit-text")).to_have_value("2 <b>/0 0")
    page.fill("#edit-text", "[[0, 2], [8, 4]]")
    expect(page.locator("#problem")).to_be_hidden()
    page.click("#play-from")
    expect_board(page, "play", "0 2/8 4")


def test_cells_are_set_by_pointer_and_by_keyboard(page):
    edit(page, "0 0 0/0 0 2")
    page.click("#palette >> text='4'")
    page.get_by_label("Row 1, column 1: empty").click()
    expect_board(page, "edit", "4 0 0/0 0 2")
    for board in ["0 0 0/0 0 2", "4 0 0/0 0 2"]:
        page.keyboard.press("Enter")
        expect_board(page, "edit", board)
    page.click("#edit-text")
    while not page.evaluate("document.activeElement.matches('.slot')"):
        page.keyboard.press("Shift+Tab")
    for key in ["ArrowRight", "Enter", "ArrowDown", "ArrowDown", "Space"]:
        page.keyboard.press(key)
    expect_board(page, "edit", "4 4 0/0 4 2")
    expect(page.locator("#edit-text")).to_have_value("4 4 0/0 4 2")
    page.click("#clear")
    expect(page.locator("#play-from")).to_be_disabled()


def test_it_has_its_own_rules_and_notation(page):
    go_to(page, "edit")
    expect_board(page, "edit", FIRST_BOARD)
    page.select_option("#notation", "hex")
    expect(page.locator("#edit-text")).to_have_value("0000000100000002")
    page.select_option("#notation", "values")
    expect(page.locator("#edit-text")).to_have_value(FIRST_BOARD)
    page.fill("#edit-text", "1 3/0 0")
    expect(page.locator("#problem")).to_contain_text("the notation “exponents”")
    page.select_option("#notation", "exponents")
    expect_board(page, "edit", "2 8/0 0")
    page.select_option("#edit-rules", "6561")
    expect_board(page, "edit", "3 9/0 0")
    expect(page.locator("#rules")).to_have_value("2048")


def test_equal_moves_are_a_tie(page):
    edit(page, "2 0/0 0")
    expect(page.locator("#edit-hints .best", has_text="tie")).to_have_count(2)
    expect(page.locator("#edit-board .arrow")).to_have_count(2)
    expect(page.locator("#edit-hints .caption")).to_contain_text("perfect play")


def test_another_notation_keeps_a_pasted_board_unless_the_player_says_otherwise(page):
    edit(page, "2 4/8 0")
    page.select_option("#notation", "exponents")
    expect(page.locator("#edit-text")).to_have_value("1 2/3 0")
    expect_board(page, "edit", "2 4/8 0")
    page.click("#notice-action")
    expect_board(page, "edit", "4 16/256 0")
