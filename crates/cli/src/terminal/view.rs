//! Draws the full-screen game.

use arena2048_core::text::grouped;
use arena2048_core::{Board, Move, Position};
use arena2048_search::Unit;
use ratatui::Frame;
use ratatui::layout::{Constraint, Flex, Layout, Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Paragraph, Wrap};

use crate::terminal::app::App;

const PANEL_GAP: u16 = 2;
const PANEL_WIDTH: u16 = 32;
const PANEL_HEIGHT: u16 = 20;
/// From the 256-colour palette, which nearly every terminal has. By code, from the empty cell on.
const TILE_COLOURS: [u8; 17] =
    [239, 255, 230, 216, 209, 203, 196, 229, 228, 227, 220, 214, 114, 74, 104, 170, 168];

pub fn draw(frame: &mut Frame<'_>, app: &App<'_>) {
    let area = frame.area();
    let board = app.session.turn().board();
    // The largest tiles that fit the window.
    let digits = (board.max_tile().to_string().len() as u16).max(4);
    let smallest_tile = Size::new(digits, 1);
    let tile_sizes = [Size::new(digits + 4, 3), Size::new(digits + 2, 1), smallest_tile];
    let fits = |&tile: &Size| {
        let needed = window_size(board, tile);
        needed.width <= area.width && needed.height <= area.height
    };
    let Some(tile) = tile_sizes.into_iter().find(fits) else {
        let Size { width, height } = window_size(board, smallest_tile);
        let message = format!(
            "The window is too small. Make it {width}x{height} or more, or press Esc and use --line."
        );
        return frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), area);
    };

    let Size { width, height } = board_size(board, tile);
    let [band] = Layout::vertical([Constraint::Length(window_size(board, tile).height)])
        .flex(Flex::Center)
        .areas(area);
    let [left, right] =
        Layout::horizontal([width, PANEL_WIDTH]).spacing(PANEL_GAP).flex(Flex::Center).areas(band);
    draw_board(frame, board, Rect { height, ..left }, tile);
    frame.render_widget(Paragraph::new(panel(app)).wrap(Wrap { trim: false }), right);
}

/// The board with a gap of one character around each tile.
fn board_size(board: &Position, tile: Size) -> Size {
    let rows = board.size().rows() as u16;
    let columns = board.size().columns() as u16;
    Size::new(columns * (tile.width + 1) + 1, rows * (tile.height + 1) + 1)
}

/// The board with the panel beside it.
fn window_size(board: &Position, tile: Size) -> Size {
    let board = board_size(board, tile);
    Size::new(board.width + PANEL_GAP + PANEL_WIDTH, board.height.max(PANEL_HEIGHT))
}

fn draw_board(frame: &mut Frame<'_>, board: &Position, area: Rect, Size { width, height }: Size) {
    frame.render_widget(Block::new().bg(Color::Indexed(236)), area);
    let columns = board.size().columns() as u16;
    for ((code, tile), cell) in board.codes().zip(board.tiles()).zip(0..) {
        let x = area.x + 1 + cell % columns * (width + 1);
        let y = area.y + 1 + cell / columns * (height + 1);
        let colour = Color::Indexed(TILE_COLOURS[usize::from(code).min(TILE_COLOURS.len() - 1)]);
        let style = Style::new().bg(colour).fg(Color::Indexed(16)).bold();
        let label = if tile == 0 { "·".into() } else { tile.to_string() };
        let text = "\n".repeat(usize::from(height / 2)) + &label;
        frame.render_widget(Paragraph::new(text).centered().style(style), Rect::new(x, y, width, height));
    }
}

fn panel(app: &App<'_>) -> Vec<Line<'static>> {
    let turn = app.session.turn();
    let setup = app.session.setup();
    let mut lines = vec![
        Line::from(format!("Score {}", grouped(turn.score()))).bold(),
        Line::from(format!("seed {}, game {}, move {}", setup.seed(), turn.game(), turn.number())).dim(),
        Line::from(app.message),
    ];
    if app.coach.is_over(app.session) {
        lines.extend([Line::from("Game over.").bold(), Line::from(app.coach.verdict(app.session))]);
        lines.extend(rivals(app));
    } else {
        let win = app.session.is_won().then(|| Line::from(app.session.verdict()).bold());
        lines.extend(app.coach.comment().or(app.coach.task()).map(Line::from).or(win));
        lines.extend(hints(app));
    }
    let autoplay = format!(
        "Space  {}, {}/s (+ -)",
        if app.next_autoplay.is_some() { "pause" } else { "autoplay" },
        app.moves_per_second()
    );
    let moves = format!(
        "Arrows or {}  move",
        Move::ALL.map(|direction| app.keys.letter(direction).to_string()).join(" ")
    );
    let help = [
        String::new(),
        moves,
        "h  hints    Backspace  undo".into(),
        autoplay,
        "n  next game    Esc  quit".into(),
    ];
    lines.extend(help.map(|line| Line::from(line).dim()));
    lines
}

fn hints(app: &App<'_>) -> Vec<Line<'static>> {
    let Some(hint) = app.hint.as_ref().filter(|_| app.shows_hints) else { return Vec::new() };
    let line = |direction: Move| match hint.value(direction) {
        None if hint.moves[direction as usize].is_none() => {
            Line::from(format!("{direction:<6}{:>14}", "illegal")).dim()
        }
        None => Line::from(format!(
            "{direction:<6}{:>14}",
            if hint.best == Some(direction) { "best" } else { "" }
        )),
        Some(value) => {
            let decimals = if hint.unit == Unit::Probability { 6 } else { 1 };
            let text = format!("{direction:<6}{:>14}", grouped(format_args!("{value:.decimals$}")));
            if hint.best == Some(direction) { Line::from(text + "  best").bold() } else { Line::from(text) }
        }
    };
    let chance = hint.best.and_then(|best| hint.moves[best as usize]?.chance);
    let milestone = hint
        .milestone
        .zip(chance)
        .map(|(tile, chance)| Line::from(format!("{tile}: {}", arena2048_report::chance(chance))));
    Move::ALL.map(line).into_iter().chain(milestone).collect()
}

fn rivals(app: &App<'_>) -> Vec<Line<'static>> {
    let Some(rivals) = &app.rivals else { return Vec::new() };
    let title = rivals
        .move_limit
        .map_or("On the same game:".into(), |moves| format!("In up to {} moves of it:", grouped(moves)));
    let results = rivals
        .results
        .iter()
        .map(|result| format!("{:<11}{:>11}{:>8}", result.agent, grouped(result.max_score), result.max_tile));
    [title].into_iter().chain(results).map(Line::from).collect()
}
