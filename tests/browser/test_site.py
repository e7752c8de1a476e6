"""What only the static site does: WebAssembly, downloads and working offline."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect
from support import FIRST_BOARD, ROOT, Site, expect_board, in_both_browsers, module, native, play

pytestmark = pytest.mark.parametrize("engine", ["site"], indirect=True)

CALL = f"async ([name, request]) => {module('calls.js')}.ask(name, request, {{ needsAgent: true }})"
WHOLE_GAME = """async ([agent, size]) => {
  const { ask } = await import(new URL("calls.js", document.querySelector("script").src));
  let game = await ask("new", { rules: "2048", size, seed: "42", game: "0" });
  while (!game.state.over) {
    game = await ask("step", { saved: game.saved, agent, count: 1000 }, { needsAgent: true });
  }
  return [game.state.score, game.state.moves];
}"""
CACHED = """async () => {
  const keysOf = async (name) => (await caches.open(name)).keys();
  return (await Promise.all((await caches.keys()).map(keysOf))).flat().map(({ url }) => url);
}"""


def test_webassembly_plays_the_native_games_and_gives_the_native_values(page):
    agents = [
        "random",
        "cycle",
        "expectimax",
        "ntuple",
        "ntuple:depth=2",
        "champion:level=1",
        "champion:level=2",
    ]
    other_boards = [("optimal", "2x3"), ("montecarlo", "3x3")]
    other_boards += [("champion:level=2", size) for size in ("3x3", "4x3", "2x5")]
    for agent, size in [*((agent, "4x4") for agent in agents), *other_boards]:
        run = native("run", agent, "--size", size, "--games", "1")["agents"][0]
        assert page.evaluate(WHOLE_GAME, [agent, size]) == [run["total_score"], run["total_moves"]], agent
    board = "16384 8192 4096 2048/128 256 512 1024/32 16 4 0/4 2 0 2"
    asked = [
        (agent, board)
        for agent in ["champion:level=2", "champion:level=4", "ntuple:depth=2", "expectimax:depth=auto"]
    ]
    in_book, far_from_it = "64 16 4 0/2 4 0 2", "2 256 8 64/128 4 0 32"
    asked += [("book", f"16384 8192 4096 2/2048 1024 512 4/{rest}") for rest in (in_book, far_from_it)]
    for agent, board in asked:
        request = {"rules": "2048", "board": board, "agent": agent}
        answer = page.evaluate(CALL, ["analyze", request])
        assert answer == {**native("analyze", board, "--agent", agent), "judge": answer["judge"]}


@in_both_browsers
def test_it_is_playable_before_the_weights_come_and_a_failed_download_is_tried_again(context, engine):
    held = []
    context.route("**/*.weights", lambda route: held.append(route))
    page = context.new_page()
    page.goto(engine.address)
    expect_board(page, "play", FIRST_BOARD)
    page.click("#hints")
    play(page, "ld")
    expect(page.locator("#play-hints")).to_contain_text("Asking the champion")
    held.pop().fulfill(body="a captive portal")
    expect(page.locator("#play-hints")).to_contain_text("arrived damaged")
    context.unroute("**/*.weights")
    play(page, "r")
    expect(page.locator("#play-hints .caption")).to_be_visible()


def test_an_engine_that_did_not_come_is_fetched_again(context, engine):
    context.route("**/arena2048.bin", lambda route: route.abort())
    page = context.new_page()
    page.goto(engine.address)
    expect(page.locator("#problem")).to_contain_text("no connection")
    context.unroute("**/arena2048.bin")
    page.click("#retry")
    expect_board(page, "play", FIRST_BOARD)


def test_a_browser_that_cannot_compile_the_engine_is_told_so(context, engine):
    context.add_init_script("WebAssembly.compile = async () => { throw new WebAssembly.CompileError() }")
    page = context.new_page()
    page.goto(engine.address)
    expect(page.locator("#problem")).to_contain_text("This browser is too old")


def test_it_works_offline_after_one_visit(page, engine):
    page.click("#hints")
    board = play(page, "l")
    expect(page.locator("#play-hints .caption")).to_be_visible()
    page.evaluate("navigator.serviceWorker.ready")
    engine.stop()
    try:
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        expect_board(page, "play", board)
        play(page, "d")
        expect(page.locator("#play-hints .caption")).to_contain_text("champion")
        page.select_option("#agent", "ntuple")
        expect(page.locator("#play-hints .caption")).to_contain_text("a network alone")
    finally:
        engine.start()


def test_networks_and_books_are_cached_once(page, engine):
    page.evaluate("navigator.serviceWorker.ready")
    page.evaluate("caches.delete(`arena2048 weights ${location.pathname}`)")
    page.reload()
    page.evaluate(f"async () => {module('downloads.js')}.fetchWeightFiles()")
    cached = [url.removeprefix(engine.address) for url in page.evaluate(CACHED)]
    [listing] = (ROOT / "target/site").glob("*/site.json")
    files = [f"{file.parent.name}/{file.name}" for file in listing.parent.iterdir()]
    assert sorted(cached) == sorted(["", *files, *json.loads(listing.read_text())["weights"]])


def test_a_slow_agent_holds_up_no_move_and_is_ended(page):
    page.fill("#size", "8x8")
    page.click("#new")
    expect(page.locator("#play-board .slot:not(.tile)")).to_have_count(64)
    page.select_option("#agent", "montecarlo")
    page.click("#hints")
    expect(page.locator("#play-hints")).to_contain_text("Asking random playouts")
    play(page, "lr")
    page.fill("#speed", "12")
    page.click("#autoplay")
    page.select_option("#agent", "priority")
    expect(page.locator("#moves")).to_have_text(re.compile(r"\d,\d{3}"))
    page.click("#autoplay")
    expect(page.locator("#play-hints .caption")).to_contain_text("gives no values")


def test_a_stalled_download_says_so_and_can_be_tried_again(context, engine):
    context.route("**/arena2048.bin", lambda route: None)
    page = context.new_page()
    page.clock.install()
    with page.expect_request("**/arena2048.bin"):
        page.goto(engine.address)
    expect(page.locator("#loading")).to_be_visible()
    page.clock.fast_forward(20_000)
    expect(page.locator("#problem")).to_contain_text("stalled")
    context.unroute("**/arena2048.bin")
    page.click("#retry")
    expect_board(page, "play", FIRST_BOARD)


@in_both_browsers
def test_a_visitor_gets_one_whole_release_and_does_not_wait_for_a_host_that_hangs(context, engine, tmp_path):
    site = shutil.copytree(
        ROOT / "target/site", tmp_path / "site", ignore=shutil.ignore_patterns("*.weights", "*.book")
    )
    [old] = [folder for folder in site.iterdir() if folder.is_dir()]
    releases = """() => [...new Set(performance.getEntriesByType("resource").map(({ name }) => name)
      .filter((name) => /\\.(js|css)$/.test(name)).map((name) => name.split("/").at(-2)))]"""
    with Site(tmp_path) as host:
        page = context.new_page()
        page.goto(host.address)
        expect_board(page, "play", FIRST_BOARD)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        board = play(page, "l")

        host.answers.clear()
        page.reload()
        expect_board(page, "play", board)
        host.answers.set()

        new = old.rename(site / "0123456789abcdef")
        for file in [site / "index.html", site / "offline.js"]:
            file.write_text(file.read_text().replace(old.name, new.name))
        # The service worker may find the release before, during or after a load. Then the page says so.
        page.reload()
        expect_board(page, "play", board)
        assert page.evaluate(releases) in ([old.name], [new.name])
        if page.evaluate(releases) == [old.name]:
            expect(page.locator("#release")).to_be_visible()
        page.reload()
        expect_board(page, "play", board)
        assert page.evaluate(releases) == [new.name]
