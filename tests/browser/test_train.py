"""Drills, the notebook and the progress, by touch."""

import pytest
from playwright.sync_api import expect
from support import GAMES, PHONE, expect_board, go_to, in_both_browsers, native, saved_game, swipe

KEYS = {"up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown", "left": "ArrowLeft"}


def start(page, formation, goal, by_touch=True):
    press = page.tap if by_touch else page.click
    go_to(page, "train")
    press(f"#formations button:text-is('{formation}')")
    page.select_option("#goal", goal)
    press("#start-drill")


def board_of(page):
    expect(page.locator("#drill-view")).to_be_visible()
    return page.get_attribute("#drill-board", "aria-label")


def chances(board, agent="endgame:formation=row,goal=32"):
    """Of the legal moves, the best first."""
    moves = native("analyze", board, "--agent", agent)["moves"]
    return dict(sorted(((name, it["value"]) for name, it in moves.items() if it), key=lambda it: -it[1]))


def move(page, direction, by_touch=True):
    expect(page.locator("#drill-view")).to_be_visible()
    moves = int(page.inner_text("#drill-moves"))
    if by_touch:
        swipe(page, "drill", direction)
    else:
        page.keyboard.press(KEYS[direction])
    expect(page.locator("#drill-moves")).to_have_text(str(moves + 1))


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("ARENA2048_CACHE", str(tmp_path_factory.getbasetemp() / "tables"))


def test_perfect_play_ends_a_drill_with_a_fit_of_1_and_counts_as_progress(page):
    page.set_viewport_size(PHONE)
    go_to(page, "train")
    page.locator("#ladder button").nth(1).tap()
    board_of(page)
    while "Swipe" in page.inner_text("#drill-hints"):
        move(page, next(iter(chances(board_of(page)))))
        expect(page.locator("#grade")).to_contain_text("among the best")
    expect(page.locator("#fit")).to_have_text("1.0000")
    expect(page.locator("#drill-hints")).to_contain_text("32")
    go_to(page, "train")
    expect(page.locator("#ladder button").nth(1)).to_contain_text("in 1 drill. Goodness of fit: 1.000")


@in_both_browsers
def test_a_mistake_is_dealt_again_until_it_is_played_right(page):
    # Playwright's taps make no click in Firefox.
    start(page, "442", "row 32", by_touch=False)
    while min((found := chances(board := board_of(page))).values()) > 0.9 * max(found.values()):
        page.click("#next-drill")
        expect(page.locator("#drill-board")).not_to_have_attribute("aria-label", board)
    best, *_, worst = found
    move(page, worst, by_touch=False)
    expect(page.locator("#grade")).to_contain_text("a blunder")
    expect(page.locator("#fit")).to_have_text(f"{found[worst] / found[best]:.4f}")
    for direction in [worst, best]:
        go_to(page, "train")
        expect(page.locator("#notebook-state")).to_contain_text("1 mistake to practise")
        page.click("#practise")
        expect(page.locator("#grade")).to_contain_text("You went wrong here")
        expect_board(page, "drill", board)
        move(page, direction, by_touch=False)
    # A second try, once the answer is known, changes nothing.
    page.click("#back")
    expect_board(page, "drill", board)
    move(page, worst, by_touch=False)
    go_to(page, "train")
    expect(page.locator("#notebook-state")).to_have_text("0 mistakes to practise, and 1 played right.")


def test_a_reviews_mistakes_go_to_the_notebook_the_costliest_first(page, tmp_path):
    file = saved_game(tmp_path, GAMES[1]["actions"])
    mistakes = native("replay", file, "--review")["mistakes"]
    go_to(page, "replay")
    page.set_input_files("#replay-file", file)
    expect(page.locator("#mistakes button")).to_have_count(len(mistakes))
    go_to(page, "train")
    page.tap("#practise")
    worst = max(mistakes, key=lambda it: it["loss"] / it["best_value"])
    expect_board(page, "drill", worst["board"])
    move(page, worst["best"])
    go_to(page, "train")
    expect(page.locator("#notebook-state")).to_contain_text("and 1 played right")


def test_a_position_is_explored_and_outlasts_a_reload(page):
    start(page, "442", "row 32")
    first = board_of(page)
    page.tap("#mirror")
    mirrored = "/".join(" ".join(row.split()[::-1]) for row in first.split("/"))
    expect_board(page, "drill", mirrored)
    page.tap("#chances")
    best, chance = next(iter(chances(mirrored).items()))
    expect(page.locator("#drill-hints .best", has_text=best)).to_contain_text(f"{100 * chance:.2f}%")
    expect(page.locator("#drill-hints")).to_contain_text("These are exact")
    after = {}
    for tile in ["best", "worst"]:
        page.select_option("#next-tile", tile)
        move(page, best)
        after[tile] = max(chances(board_of(page)).values(), default=0)
        page.tap("#back")
        expect_board(page, "drill", mirrored)
    assert after["worst"] - 1e-4 <= chance <= after["best"] + 1e-4

    page.select_option("#next-tile", "rare")
    move(page, best)
    pushed = board_of(page).replace("/", " ").split()
    page.locator("#drill-board button:enabled").first.tap()
    pushed[pushed.index("0")] = "4"
    placed = "/".join(" ".join(pushed[start : start + 4]) for start in range(0, 16, 4))
    expect_board(page, "drill", placed)
    page.reload()
    expect_board(page, "drill", placed)
    page.tap("#turn")
    expect(page.locator("#drill-board")).not_to_have_attribute("aria-label", placed)


def test_a_large_table_is_asked_about_solved_once_and_kept(page):
    start(page, "442", "row 128")
    expect(page.locator("#solving")).to_contain_text("MB on this device")
    page.tap("#cancel-solving")
    expect(page.locator("#train-view")).to_be_visible()
    page.tap("#start-drill")
    page.tap("#solve")
    board = board_of(page)
    page.reload()
    expect_board(page, "drill", board)
    page.tap("#chances")
    expect(page.locator("#drill-hints")).to_contain_text("The chance of making 128")


def test_the_gate_is_answered_by_its_book(page):
    start(page, "L3f", "loose-block 512 by book")
    board = board_of(page)
    page.tap("#chances")
    expect(page.locator("#drill-hints")).to_contain_text("From the book")
    best, chance = next(iter(chances(board, "book").items()))
    assert chance > 0.75
    expect(page.locator("#drill-hints .best", has_text=best)).to_contain_text(f"{100 * chance:.2f}%")
