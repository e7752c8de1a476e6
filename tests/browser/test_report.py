"""The HTML report."""

import json
import subprocess

from playwright.sync_api import expect
from support import PROGRAM, picture


def test_the_report_fits_wide_and_narrow_in_light_and_dark(context, tmp_path):
    page = context.new_page()
    agents = ["random", "greedy", "<script>alert(1)</script>=priority", "expectimax"]
    subprocess.run([PROGRAM, "run", *agents, "--games", "200", "--out", tmp_path / "run"], check=True)
    subprocess.run([PROGRAM, "report", tmp_path / "run", "--out", tmp_path / "report.html"], check=True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("table").first).to_contain_text("<script>alert(1)</script>")
    backgrounds = set()
    for scheme, width in [("light", 1920), ("dark", 380)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        picture(page, f"report-{scheme}")
        is_cut = "(tables) => tables.some((it) => it.scrollWidth > it.clientWidth + 1)"
        assert not page.locator(".scroll").evaluate_all(is_cut)
    assert len(backgrounds) == 2


def test_a_reader_steps_through_a_game_to_the_boards_of_replay(context, tmp_path):
    def program(*arguments):
        ran = subprocess.run(
            [PROGRAM, *arguments, "--format", "json"], cwd=tmp_path, check=True, capture_output=True
        )
        return json.loads(ran.stdout)

    def assert_shows(*flags):
        shown = program("replay", "run", "--player", "greedy", *flags)
        expect(page.locator("#caption")).to_contain_text(
            f"Moves: {shown['moves']:,}. Score: {shown['score']:,}."
        )
        tiles = [tile or "0" for tile in page.locator("#board div").all_text_contents()]
        assert tiles == shown["board"].replace("/", " ").split()

    program("run", "greedy", "random", "--games", "21", "--size", "3x4", "--out", "run")
    program("report", "run", "--out", "report.html", "--no-review")
    page = context.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    assert_shows("--game", "best")
    page.select_option("#game", index=1)
    assert_shows("--game", "median")
    page.press("#turn", "Home")
    for button in ["#back", "#on", "#on", "#on", "#back"]:
        page.click(button)
    assert_shows("--game", "median", "--at", "2")
