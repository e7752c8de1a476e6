"""The two engines' hosts, and what the tests ask of a page."""

import json
import os
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("ARENA2048_PROGRAM", ROOT / "target/debug/arena2048")
FIRST_BOARD = "0 0 0 0/0 0 0 2/0 0 0 0/0 0 0 4"
GAMES = [json.loads(line) for line in (ROOT / "fixtures/seeded-games.jsonl").read_text().splitlines()]
ARROWS = {"u": "ArrowUp", "r": "ArrowRight", "d": "ArrowDown", "l": "ArrowLeft"}
PHONE = {"width": 390, "height": 720}
in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
expect.set_options(timeout=30_000)


class Host:
    """It can be stopped, and started again on the same port."""

    port = 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Server(Host):
    def __init__(self, cache):
        self.environment = {**os.environ, "ARENA2048_CACHE": str(cache)}

    def start(self, *flags):
        command = [PROGRAM, "serve", "--port", str(self.port), *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.environment)
        self.address = self.process.stdout.readline().strip()
        self.port = int(self.address.strip("/").rsplit(":")[-1])

    def stop(self):
        self.process.kill()
        self.process.communicate()


class Site(Host):
    """A plain file server, with the site below its root."""

    def __init__(self, folder=ROOT / "target"):
        self.folder = folder
        self.answers = threading.Event()
        self.answers.set()

    def start(self):
        site = self

        class Files(SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=site.folder)

            def end_headers(self):
                site.answers.wait()
                # As GitHub Pages does.
                self.send_header("Cache-Control", "max-age=600")
                super().end_headers()

            def log_message(self, *_):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", self.port), Files)
        # A page that closes breaks off its downloads.
        self.http.handle_error = lambda *_: None
        self.port = self.http.server_port
        self.address = f"http://127.0.0.1:{self.port}/site/"
        threading.Thread(target=self.http.serve_forever, args=[0.05]).start()

    def stop(self):
        self.http.shutdown()
        self.http.server_close()


def swipe(page, view, direction):
    """With a finger, in Chromium."""
    box = page.locator(f"#{view}-board").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    right, down = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}[direction]
    touch = page.context.new_cdp_session(page)
    for kind, steps in [("touchStart", [0]), ("touchMove", [50]), ("touchMove", [110]), ("touchEnd", [])]:
        points = [{"x": x + right * step, "y": y + down * step} for step in steps]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def module(name):
    """JavaScript for one of the page's modules."""
    return f'(await import(new URL("{name}", document.querySelector("script").src)))'


def native(*arguments):
    """The JSON of a command."""
    return json.loads(subprocess.check_output([PROGRAM, *arguments, "--format=json"]))


def saved_game(folder, actions, name="game.json"):
    """A file with these moves in game 0 of seed 42."""
    game = {"format": 1, "rules": "2048", "size": "4x4", "seed": "42", "game": 0, "actions": actions}
    (folder / name).write_text(json.dumps(game))
    return folder / name


def expect_board(page, view, board):
    expect(page.locator(f"#{view}-board")).to_have_attribute("aria-label", board)
    shown = page.locator(f"#{view}-board .tile")
    expect(shown).to_have_count(sum(tile != "0" for tile in board.replace("/", " ").split()))


def play(page, letters):
    """Presses the keys of legal moves, and returns the board after them."""
    moves = int(page.inner_text("#moves").replace(",", "")) + len(letters)
    for letter in letters:
        page.keyboard.press(ARROWS[letter])
    expect(page.locator("#moves")).to_have_text(f"{moves:,}")
    return page.get_attribute("#play-board", "aria-label")


def go_to(page, view):
    page.click(f"nav [href='#{view}']")
    expect(page.locator(f"#{view}-view")).to_be_visible()


def edit(page, board):
    go_to(page, "edit")
    expect(page.locator("#edit-board .tile").first).to_be_visible()
    page.fill("#edit-text", board)
    expect_board(page, "edit", board)


def picture(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} scrolls sideways"
    if folder := os.environ.get("ARENA2048_SCREENSHOTS"):
        page.wait_for_timeout(400)
        page.screenshot(path=f"{folder}/{name}.png")
