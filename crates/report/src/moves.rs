//! Some moves of a game, small enough for a screen.

use arena2048_core::text::grouped;
use arena2048_core::{Board, Move, Position};
use arena2048_search::MoveValues;
use arena2048_session::review::Verdict;

use crate::figures::own_value;
use crate::text_table::TextTable;

const SCREEN_WIDTH: usize = 80;
const GAP: usize = 3;

/// A move, and the board that it was played on.
#[derive(serde::Serialize)]
pub struct ShownMove {
    /// From 1.
    #[serde(rename = "move")]
    pub number: u64,
    /// The board.
    pub board: Position,
    /// The points before it.
    pub score: u64,
    /// The move.
    pub played: Move,
    /// In a review.
    #[serde(flatten)]
    pub verdict: Option<Verdict>,
    /// What a bot said the moves were worth.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_name")]
    pub values: Option<MoveValues>,
    /// Beside those, what the judge thinks.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_name")]
    pub judge_values: Option<MoveValues>,
}

fn by_name<S: serde::Serializer>(values: &Option<MoveValues>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Move::ALL.into_iter().zip(values.unwrap_or_default()))
}

/// Their boards side by side and then the board that they lead to, with a table of what is thought of them.
pub fn moves(moves: &[ShownMove], last_board: &Position) -> String {
    let picture =
        |shown: &ShownMove| picture(format!("{}: {}", grouped(shown.number), shown.played), &shown.board);
    let pictures: Vec<Vec<String>> =
        moves.iter().map(picture).chain([self::picture("then".into(), last_board)]).collect();
    let width = pictures.iter().flatten().map(String::len).max().unwrap_or(0) + GAP;
    let side_by_side = |row: &[Vec<String>]| -> String {
        let line =
            |line: usize| row.iter().map(|picture| format!("{:width$}", picture[line])).collect::<String>();
        (0..row[0].len()).map(|index| format!("{}\n", line(index).trim_end())).collect()
    };
    let rows = pictures.chunks(((SCREEN_WIDTH + GAP) / width).max(1)).map(side_by_side);
    rows.chain(verdicts(moves)).chain(values(moves)).collect::<Vec<_>>().join("\n")
}

/// A caption, and a line for each row. Each column is as wide as its largest tile.
fn picture(caption: String, board: &Position) -> Vec<String> {
    let columns = board.size().columns();
    let cells: Vec<String> =
        board.tiles().map(|tile| if tile == 0 { ".".into() } else { tile.to_string() }).collect();
    let width =
        |column: usize| cells.iter().skip(column).step_by(columns).map(String::len).max().unwrap_or(0);
    let line = |row: &[String]| {
        row.iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:>0$}", width(column)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    [caption].into_iter().chain(cells.chunks(columns).map(line)).collect()
}

fn verdicts(moves: &[ShownMove]) -> Option<String> {
    let mut table = TextTable::new(4, ["move", "played", "grade", "better", "the spawn's luck"]);
    for ShownMove { number, played, verdict, .. } in moves {
        let Some(Verdict { best, grade, luck, .. }) = verdict else { continue };
        let better = if grade.is_fault() { best.to_string() } else { String::new() };
        let luck = luck.map_or("-".into(), |luck| grouped(format_args!("{luck:+.0}")));
        table.add([grouped(number), played.to_string(), grade.to_string(), better, luck]);
    }
    moves.iter().any(|shown| shown.verdict.is_some()).then(|| table.text())
}

fn values(moves: &[ShownMove]) -> Option<String> {
    let mut table = TextTable::new(2, ["move", "played"].into_iter().chain(Move::ALL.map(Move::name)));
    for shown in moves {
        let Some(own) = shown.values else { continue };
        let cells = own.into_iter().zip(shown.judge_values.unwrap_or_default()).map(|pair| match pair {
            (None, None) => String::new(),
            (own, judged) => format!("{} / {}", own_value(own), own_value(judged)),
        });
        table.add([grouped(shown.number), shown.played.to_string()].into_iter().chain(cells));
    }
    let has_values = moves.iter().any(|shown| shown.values.is_some());
    has_values
        .then(|| format!("What the bot thought each move worth / what the judge thinks:\n{}", table.text()))
}
