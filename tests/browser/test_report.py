"""The HTML report."""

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
