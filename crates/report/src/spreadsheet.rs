use arena2048_core::text::printable;
use arena2048_runner::{AgentSummary, End, Summary};

type Column = (&'static str, fn(&AgentSummary) -> String);

fn end(interval: Option<[f64; 2]>, end: usize) -> String {
    interval.map_or(String::new(), |interval| interval[end].to_string())
}

const COLUMNS: [Column; 17] = [
    ("agent", |agent| inert(&agent.agent)),
    ("games", |agent| agent.games.to_string()),
    ("failed", |agent| agent.failed.to_string()),
    ("total_score", |agent| agent.total_score.to_string()),
    ("total_moves", |agent| agent.total_moves.to_string()),
    ("mean_score", |agent| agent.mean_score.to_string()),
    ("mean_score_ci95_low", |agent| end(agent.mean_score_ci95, 0)),
    ("mean_score_ci95_high", |agent| end(agent.mean_score_ci95, 1)),
    ("median_score", |agent| agent.median_score.to_string()),
    ("max_score", |agent| agent.max_score.to_string()),
    ("max_tile", |agent| agent.max_tile.to_string()),
    ("wins", |agent| agent.wins.to_string()),
    ("win_rate_ci95_low", |agent| agent.win_rate_ci95[0].to_string()),
    ("win_rate_ci95_high", |agent| agent.win_rate_ci95[1].to_string()),
    ("goal_tiles", |agent| agent.goal_tiles.to_string()),
    ("seconds", |agent| agent.timing.seconds.to_string()),
    ("moves_per_second", |agent| agent.timing.moves_per_second.to_string()),
];

const REGRET_COLUMNS: [Column; 4] = [
    ("share_of_optimal", |agent| {
        agent.regret.map_or(String::new(), |regret| regret.share_of_optimal.to_string())
    }),
    ("mean_regret", |agent| agent.regret.map_or(String::new(), |regret| regret.mean_regret.to_string())),
    ("mean_regret_ci95_low", |agent| end(agent.regret.and_then(|regret| regret.mean_regret_ci95), 0)),
    ("mean_regret_ci95_high", |agent| end(agent.regret.and_then(|regret| regret.mean_regret_ci95), 1)),
];

/// These follow the games by largest tile, so that the columns before them keep their places.
const LATER_COLUMNS: [Column; 14] = [
    ("rank", |agent| agent.rank.to_string()),
    ("illegal_move", |agent| failures(agent, End::IllegalMove)),
    ("timeout", |agent| failures(agent, End::Timeout)),
    ("crash", |agent| failures(agent, End::Crash)),
    ("withdrawn", |agent| failures(agent, End::Withdrawn)),
    ("slowest_move_seconds", |agent| {
        agent.timing.slowest_move_seconds.map_or(String::new(), |time| time.to_string())
    }),
    ("cut_short", |agent| agent.cut_short.to_string()),
    ("reached", |agent| agent.reached.map_or(String::new(), |games| games.to_string())),
    ("reached_rate_ci95_low", |agent| end(agent.reached_rate_ci95, 0)),
    ("reached_rate_ci95_high", |agent| end(agent.reached_rate_ci95, 1)),
    ("trained_on", |agent| inert(agent.trained_on.as_deref().unwrap_or_default())),
    ("memory", |agent| failures(agent, End::Memory)),
    ("cpu_seconds", |agent| agent.timing.cpu_seconds.map_or(String::new(), |time| time.to_string())),
    ("peak_memory_bytes", |agent| {
        agent.timing.peak_memory_bytes.map_or(String::new(), |bytes| bytes.to_string())
    }),
];

fn failures(agent: &AgentSummary, cause: End) -> String {
    agent.failures.get(&cause.to_string()).unwrap_or(&0).to_string()
}

/// A tournament as CSV: one row for each agent. If the summary has its survival, it is that instead,
/// with a row for each stretch.
pub fn csv(summary: &Summary) -> String {
    let rows = if summary.agents.iter().any(|agent| agent.survival.is_some()) {
        survival_rows(summary)
    } else {
        agent_rows(summary)
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("the rows have one length, and a Vec takes them");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn survival_rows(summary: &Summary) -> Vec<Vec<String>> {
    let mut rows = vec![["agent", "from", "to", "arrived", "died", "failed"].map(String::from).into()];
    for agent in &summary.agents {
        for stretch in agent.survival.iter().flatten() {
            let figures = [stretch.from, stretch.to, stretch.arrived, stretch.died, stretch.failed]
                .map(|figure| figure.to_string());
            rows.push([inert(&agent.agent)].into_iter().chain(figures).collect());
        }
    }
    rows
}

fn agent_rows(summary: &Summary) -> Vec<Vec<String>> {
    let tiles = crate::standings::tiles(summary);
    let reached = crate::standings::tiles_reached(summary);
    let has_regret = summary.agents.iter().any(|agent| agent.regret.is_some());
    let columns = COLUMNS.iter().chain(REGRET_COLUMNS.iter().filter(|_| has_regret));
    let header = columns
        .clone()
        .map(|(name, _)| name.to_string())
        .chain(tiles.iter().map(|tile| format!("max_tile_{tile}")))
        .chain(LATER_COLUMNS.iter().map(|(name, _)| name.to_string()))
        .chain(
            reached
                .iter()
                .flat_map(|tile| ["", "_ci95_low", "_ci95_high"].map(|end| format!("reach_{tile}{end}"))),
        );
    let row = |agent: &AgentSummary| -> Vec<String> {
        let counts = tiles.iter().map(|tile| agent.max_tile_counts.get(tile).unwrap_or(&0).to_string());
        let reaches = reached.iter().map(|&tile| agent.reach_of(tile));
        let reaches = reaches
            .flat_map(|reach| [reach.rate, reach.ci95[0], reach.ci95[1]].map(|share| share.to_string()));
        let cell = |(_, cell): &Column| cell(agent);
        columns.clone().map(cell).chain(counts).chain(LATER_COLUMNS.iter().map(cell)).chain(reaches).collect()
    };
    [header.collect()].into_iter().chain(summary.agents.iter().map(row)).collect()
}

/// Text that a spreadsheet will not run as a formula, also where it splits cells at semicolons.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    printable(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}
