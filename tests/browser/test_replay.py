"""The Replay view."""

import json

import pytest
from playwright.sync_api import expect
from support import FIRST_BOARD, GAMES, expect_board, go_to, native, saved_game


def open_replay(page, file):
    go_to(page, "replay")
    page.set_input_files("#replay-file", file)


def test_a_review_is_that_of_the_command_line_with_one_numbering(page, tmp_path):
    file = saved_game(tmp_path, GAMES[1]["actions"], "<b>mine.json")
    review = native("replay", file, "--review")
    mistakes = review["mistakes"]
    open_replay(page, file)
    expect(page.locator("#replay-name")).to_contain_text("<b>mine.json")
    expect(page.locator("#mistakes span")).to_have_text([f"Move {it['move']}" for it in mistakes])
    summary = page.locator("#summary")
    expect(summary).to_contain_text(f"{review['accuracy']['percent']:.1f} of 100, as judged by the champion")
    expect(summary).to_contain_text(review["findings"][0])

    page.keyboard.press("Home")
    expect_board(page, "replay", FIRST_BOARD)
    page.keyboard.press("ArrowRight")
    page.click("#next-move")
    expect(page.locator("#replay-move")).to_have_text("3")
    page.click("#next-mistake")
    expect(page.locator("#replay-move")).to_have_text(str(min(it["move"] for it in mistakes)))

    worst = mistakes[0]
    tallest = max(mistakes, key=lambda it: it["loss"] / it["best_value"])
    graph = page.locator("#graph").bounding_box()
    share = (4 + 400 * (tallest["move"] - 1) / len(GAMES[1]["actions"])) / 408
    page.click("#graph", position={"x": share * graph["width"] - 3, "y": 30})
    expect_board(page, "replay", tallest["board"])
    page.locator("#mistakes button").first.click()
    expect_board(page, "replay", worst["board"])
    expect(page.locator("#replay-move")).to_have_text(str(worst["move"]))
    expect(page.locator("#comment")).to_contain_text(f"{worst['best']} was worth {worst['loss']:,.0f} points")
    page.locator("#mistakes button").nth(1).click()
    expect(page.locator("#replay-move")).to_have_text(str(mistakes[1]["move"]))


def test_replays_stay_open_through_a_refused_file_and_a_reload(page, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    files = [saved_game(tmp_path, "ldrx", "cut.json"), tmp_path / "notes.txt", saved_game(tmp_path, "ld")]
    open_replay(page, files)
    expect(page.locator("#problem")).to_contain_text("notes.txt cannot be opened. This is no game")
    expect(page.locator("#replays button", has_text=".json")).to_contain_text(["accuracy", "accuracy"])
    page.click("#previous-move")
    page.set_input_files("#replay-file", tmp_path / "notes.txt")
    page.reload()
    expect(page.locator("#replay-warning")).to_contain_text("Only the first 3 moves")
    assert "Accuracy" in page.inner_text("#summary")
    expect(page.locator("#replay-move")).to_have_text("3")
    page.click("#close-replay")
    expect(page.locator("#replay-name")).to_have_text("game.json: 2 moves")


def test_a_board_of_a_replay_is_edited_played_on_and_drilled(page, tmp_path):
    open_replay(page, saved_game(tmp_path, "ldr"))
    expect(page.locator("#replay-name")).to_contain_text("3 moves")
    page.click("#previous-move")
    board = page.get_attribute("#replay-board", "aria-label")
    for view in ["edit", "drill", "play"]:
        page.click(f"#replay-{view}")
        expect(page.locator(f"#{view}-view")).to_be_visible()
        expect_board(page, view, board)
        go_to(page, "replay")


@pytest.mark.parametrize("engine", ["server"], indirect=True)
def test_a_failed_review_says_so_and_can_be_tried_again(page, tmp_path):
    page.route("**/api/review-game", lambda route: route.abort())
    open_replay(page, saved_game(tmp_path, "ldr"))
    expect(page.locator("#replay-name")).to_contain_text("3 moves")
    expect(page.locator("#summary")).to_contain_text("The review failed")
    page.unroute("**/api/review-game")
    page.click("#review-again")
    expect(page.locator("#summary")).to_contain_text("Accuracy")


@pytest.mark.parametrize("engine", ["site"], indirect=True)
def test_perfect_play_judges_3x3_without_a_server(page, tmp_path):
    # After the move to the left, either spawn ends the game.
    start = "1024 128 64/8 16 32/16 0 8"
    game = {
        "format": 2,
        "rules": "2048",
        "size": "3x3",
        "seed": "1",
        "game": 0,
        "start": start,
        "actions": "l",
    }
    (tmp_path / "game.json").write_text(json.dumps(game))
    open_replay(page, tmp_path / "game.json")
    expect(page.locator("#summary")).to_contain_text("as judged by perfect play")
    # This is what `analyze --agent optimal` gives.
    expect(page.locator("#mistakes button")).to_contain_text("blunder, 1,447 points")
