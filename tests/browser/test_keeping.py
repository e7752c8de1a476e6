"""A game belongs to its player, whatever happens to the tab or the host."""

import json

import pytest
from playwright.sync_api import expect
from support import FIRST_BOARD, GAMES, ROOT, edit, expect_board, go_to, in_both_browsers, play


def new_tab(context, engine, board):
    page = context.new_page()
    page.goto(engine.address)
    expect_board(page, "play", board)
    return page


@in_both_browsers
def test_a_game_survives_a_reload_back_a_restart_and_a_closed_tab(page, context, engine):
    before = play(page, "ldrul")
    board = play(page, "d")
    score = page.inner_text("#score")
    assert score != "0"
    page.reload()
    expect_board(page, "play", board)
    go_to(page, "edit")
    page.evaluate("history.back()")
    expect(page.locator("#play-view")).to_be_visible()
    page.close()
    engine.stop()
    engine.start()

    page = new_tab(context, engine, board)
    expect(page.locator("#best")).to_have_text(score)
    engine.stop()
    engine.start()
    page.click("#undo")
    expect_board(page, "play", before)


def test_a_game_survives_a_visit_to_another_page(page):
    # In Chromium only, since Playwright does not notice when Firefox restores a page from its memory.
    board = play(page, "ldr")
    page.goto("about:blank")
    page.go_back()
    expect_board(page, "play", board)
    play(page, "u")


def test_a_position_being_edited_survives(page, context, engine):
    edit(page, "2 4 8/16 0 0")
    page.reload()
    expect_board(page, "edit", "2 4 8/16 0 0")
    page.fill("#edit-text", "2 4 8/16 0")
    page.close()
    page = new_tab(context, engine, FIRST_BOARD)
    go_to(page, "edit")
    expect(page.locator("#edit-text")).to_have_value("2 4 8/16 0")


def test_tabs_never_share_a_game(page, context, engine):
    other = new_tab(context, engine, play(page, "ld"))
    others = play(other, "ru")
    mine = play(page, "u")
    for tab, board in [(page, mine), (other, others)]:
        tab.reload()
        expect_board(tab, "play", board)
    other.close()
    page.click("#earlier summary")
    page.click("#earlier-games button")
    expect_board(page, "play", others)


def earlier_games(page):
    page.reload()
    page.click("#earlier summary")
    return page.locator("#earlier-games button")


def test_a_game_outlasts_its_tab_when_another_tab_has_changed_it(page, context, engine):
    other = new_tab(context, engine, play(page, "ldr"))
    other.click("#undo")
    expect(other.locator("#moves")).to_have_text("2")
    other.click("#earlier summary")
    expect(other.locator("#earlier-games button")).to_contain_text(["3 moves"])
    page.close()
    expect(earlier_games(other)).to_contain_text(["3 moves"])


def test_autoplay_and_a_long_undo_leave_a_way_back(page):
    play(page, GAMES[1]["actions"][:12])
    for _ in range(11):
        page.keyboard.press("Backspace")
    expect(page.locator("#moves")).to_have_text("1")
    page.select_option("#agent", "greedy")
    page.click("#autoplay")
    expect(page.locator("#moves")).not_to_have_text("1")
    expect(earlier_games(page)).to_contain_text(["1 move", "12 moves"])


def test_a_loaded_game_sets_neither_the_best_score_nor_the_chances_of_the_next(page, tmp_path):
    file = tmp_path / "game.json"
    game = {"format": 2, "rules": "2048", "size": "4x4", "seed": "42", "game": 0, "rare_chance": "1/1"}
    file.write_text(json.dumps({**game, "actions": "ldr"}))
    page.set_input_files("#load", file)
    expect(page.locator("#score")).not_to_have_text("0")
    expect(page.locator("#best")).to_have_text("0")
    expect(page.locator("#game-name")).to_contain_text("does not count for your best")
    page.click("#new")
    expect(page.locator("#game-name")).to_have_text("This is game 1 of seed 42.")


def test_a_game_that_is_replaced_can_be_had_back(page):
    board = play(page, "ldr")
    page.click("#new")
    page.click("#notice-action")
    expect_board(page, "play", board)
    edit(page, "2 2/0 0")
    page.click("#play-from")
    expect_board(page, "play", "2 2/0 0")
    page.reload()
    page.click("#earlier summary")
    page.click("#earlier-games button:has-text('3 moves')")
    expect_board(page, "play", board)


@pytest.mark.parametrize("engine", ["server"], indirect=True)
def test_a_lost_reply_plays_no_move_twice_and_leaves_no_old_hints(page):
    page.click("#hints")
    expect(page.locator("#play-hints .caption")).to_be_visible()
    # Playwright may drop a route that is added just after the last one has expired, so both are set first.
    page.route("**/api/analyze", lambda route: route.abort())
    page.route("**/api/step", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#problem")).to_contain_text("does not answer")
    assert play(page, "l") == "0 0 0 0/2 0 0 0/0 0 0 0/4 0 4 0"
    expect(page.locator("#play-hints")).to_contain_text("No hint")
    expect(page.locator("#play-view .best")).to_have_count(0)


@pytest.mark.parametrize("engine", ["server"], indirect=True)
def test_a_server_that_is_started_for_another_game_deals_it_to_new_tabs_only(page, context, engine):
    board = play(page, "l")
    engine.stop()
    engine.start("--start", "2 2/0 0")
    try:
        page.reload()
        expect_board(page, "play", board)
        new_tab(context, engine, "2 2/0 0")
    finally:
        engine.stop()
        engine.start()


@in_both_browsers
def test_stored_entries_of_format_1_open(context, engine):
    entries = (ROOT / "fixtures/page-storage-format-1.json").read_text()
    earlier = context.new_page()
    earlier.route("**/earlier", lambda route: route.fulfill(body="", content_type="text/html"))
    earlier.goto(f"{engine.address}earlier")
    earlier.evaluate(f"Object.assign(localStorage, {entries}) && null")
    page = new_tab(context, engine, "0 0 0 0/0 0 0 0/0 0 0 2/2 4 2 4")
    assert page.evaluate("localStorage.length") == 0
    page.reload()
    expect(page.locator("#best")).to_have_text("1,234")
    expect(page.locator("#play-hints .caption")).to_contain_text("a simple search")
    go_to(page, "edit")
    expect_board(page, "edit", "2 4/8 0")


def test_without_storage_it_plays_and_says_so(context, engine):
    context.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage', 'indexedDB'])"
        "Object.defineProperty(window, name, { get() { throw new Error('denied'); } })"
    )
    page = new_tab(context, engine, FIRST_BOARD)
    play(page, "ldr")
    expect(page.locator("#unstored")).to_be_visible()


def test_what_a_full_storage_refuses_is_stored_once_there_is_room(page, context, engine):
    page.evaluate(
        "() => { window.put = IDBObjectStore.prototype.put;"
        "IDBObjectStore.prototype.put = () => { throw new DOMException('full', 'QuotaExceededError'); }; }"
    )
    play(page, "ldr")
    page.click("#new")
    expect(page.locator("#game-name")).to_contain_text("game 1")
    expect(page.locator("#unstored")).to_be_visible()
    page.evaluate("() => { IDBObjectStore.prototype.put = put; }")
    page.click("#new")
    expect(page.locator("#unstored")).to_be_hidden()
    expect(earlier_games(page)).to_contain_text(["3 moves"])


def test_an_export_of_format_2_is_imported_whole_and_no_game_is_dropped(page, tmp_path):
    export = json.loads((ROOT / "fixtures/page-export-format-2.json").read_text())
    game = export["entries"]["games/7"]
    for index in range(100, 250):
        saved = game["saved"].replace('"game":0', f'"game":{index}')
        export["entries"][f"games/{index}"] = {**game, "id": str(index), "saved": saved}
    (tmp_path / "export.json").write_text(json.dumps(export))
    for news in ["156 new items", "0 new items"]:
        page.set_input_files("#import", tmp_path / "export.json")
        expect(page.locator("#notice")).to_contain_text(news)
    page.click("#new")
    expect(page.locator("#game-name")).to_contain_text("game 1")
    expect(earlier_games(page).last).to_contain_text("101 left")
    go_to(page, "train")
    expect(page.locator("#notebook-state")).to_contain_text("1 mistake to practise")
    expect(page.locator("#ladder")).to_contain_text("1 made in 1 drill")
    go_to(page, "play")
    with page.expect_download() as download:
        page.click("#export")
    assert json.loads(download.value.path().read_text())["entries"].items() >= export["entries"].items()
    (tmp_path / "cut.json").write_text(json.dumps(export)[:500])
    page.set_input_files("#import", tmp_path / "cut.json")
    expect(page.locator("#problem")).to_contain_text("cut short")


def test_reloading_an_old_tab_leaves_the_next_visit_the_latest_position(page, context, engine):
    old = play(page, "ld")
    latest = play(new_tab(context, engine, old), "ru")
    page.reload()
    expect_board(page, "play", old)
    new_tab(context, engine, latest)


def test_the_best_score_counts_again_after_an_undone_autoplay_and_after_save_and_load(page, tmp_path):
    play(page, "ld")
    page.select_option("#agent", "greedy")
    page.fill("#speed", "0")
    page.click("#autoplay")
    expect(page.locator("#game-name")).to_contain_text("does not count")
    page.click("#autoplay")
    while (moves := int(page.inner_text("#moves"))) > 2:
        page.click("#undo")
        expect(page.locator("#moves")).to_have_text(str(moves - 1))
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "game.json")
    page.set_input_files("#load", tmp_path / "game.json")
    expect(page.locator("#notice")).to_contain_text("Your game is kept")
    play(page, "rul")
    expect(page.locator("#game-name")).to_have_text("This is game 0 of seed 42.")
    assert page.inner_text("#best") == page.inner_text("#score") != "0"


def test_an_idle_tab_leaves_the_game_that_another_has_played(page, context, engine):
    other = new_tab(context, engine, FIRST_BOARD)
    play(other, "ldr")
    other.close()
    page.click("#earlier summary")
    expect(page.locator("#earlier-games button")).to_contain_text(["3 moves"])
    page.click("#new")
    expect(page.locator("#game-name")).to_contain_text("game 1")
    expect(earlier_games(page)).to_contain_text(["3 moves"])
