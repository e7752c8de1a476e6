//! Whether a bot or a policy is still the player of a run's stored games.
//!
//! No hash covers all that such an agent depends on: modules, weights, the state of a Python object. So it
//! is asked for its moves in some stored games. One that draws on randomness of its own disagrees with those
//! even if it is unchanged, but then it disagrees with itself as often.

use std::time::{Duration, Instant};

use arena2048_agents::{NoMove, Player};
use arena2048_core::{Game, Move, Position, Result};

use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::manifest::{AgentRecord, Manifest};
use crate::plan::Plan;
use crate::play::record::GameLine;
use crate::store::{Part, StoredRun};

const MAX_GAMES: usize = 50;
/// A slow agent is asked about as many moves as it answers in this time.
const MAX_TIME: Duration = Duration::from_secs(20);
/// An unchanged agent is refused only if chance moves a count by this many standard errors.
const THRESHOLD: f64 = 4.0;

/// A stored game's index and moves.
type StoredGame = (u64, Vec<Move>);

/// A stored move, and what the agent plays there now.
struct Answer {
    game: u64,
    board: Position,
    stored: Move,
    /// `None` if the agent failed.
    now: Option<Move>,
}

/// Refuses to resume a run if a bot or a policy does not play as in its stored ones.
/// `entrants` has one item for each agent of the manifest, and `None` for one whose games are only read.
pub fn check_same_players<'a>(
    manifest: &Manifest,
    entrants: impl Iterator<Item = Option<&'a Entrant>>,
    harness: &Harness,
) -> Result<()> {
    let Some(run) = StoredRun::find(harness.out.as_deref().filter(|_| harness.resume))? else {
        return Ok(());
    };
    run.check_resumable(manifest)?;
    let is_outside = |entrant: &Entrant| entrant.is_bot() || AgentRecord::of(entrant).is_custom();
    let outsiders: Vec<(usize, &Entrant)> = entrants
        .enumerate()
        .filter_map(|(agent, entrant)| Some((agent, entrant?)))
        .filter(|(_, entrant)| is_outside(entrant) && entrant.cannot_start.is_none())
        .collect();
    if outsiders.is_empty() {
        return Ok(());
    }
    let stored = first_games(&run)?;
    for (agent, entrant) in outsiders {
        let (count, games) = &stored[agent];
        // A policy has no script to hash, so it is asked even if it has no game left to play.
        if !games.is_empty() && (*count < manifest.plan.games || !entrant.is_bot()) {
            harness.report(Event::Status("checking that the agents are those of the stored games"));
            let mut player = entrant.factory.player(&harness.context);
            if let Some(change) = change_in(&mut *player, &manifest.plan, games, harness)? {
                return Err(run.other_player(&entrant.label, &change));
            }
        }
    }
    Ok(())
}

/// For each agent: the number of its stored games, and the first of those that have moves.
fn first_games(run: &StoredRun) -> Result<Vec<(u64, Vec<StoredGame>)>> {
    let mut by_agent = vec![(0, Vec::new()); run.manifest.agents.len()];
    let mut add = |agent: usize, line: GameLine| -> Result<()> {
        let (count, games) = &mut by_agent[agent];
        *count += 1;
        if games.len() < MAX_GAMES && line.moves > 0 {
            games.extend(line.moves_played()?.map(|moves| (line.game, moves)));
        }
        Ok(())
    };
    for game in run.games_so_far()? {
        game.and_then(|(agent, line)| add(agent, line))?;
    }
    for part in Part::all_in(&run.folder, &run.manifest)? {
        part.read(&run.folder, &run.manifest)?.into_iter().try_for_each(|line| add(part.agent, line))?;
    }
    Ok(by_agent)
}

/// A sign that the player has changed, if there is one.
fn change_in(
    player: &mut dyn Player,
    plan: &Plan,
    games: &[StoredGame],
    harness: &Harness,
) -> Result<Option<String>> {
    let start = Instant::now();
    let first = ask(player, plan, games, harness, |_| start.elapsed() < MAX_TIME)?;
    if first.iter().all(|answer| answer.now == Some(answer.stored)) {
        return Ok(None);
    }
    let second = ask(player, plan, games, harness, |answers| answers < first.len())?;

    // Of the stored move and the two new ones, each is as likely to be the odd one out if nothing has changed.
    let pairs = || first.iter().zip(&second).filter(|(a, b)| (a.game, a.board) == (b.game, b.board));
    let odd_stored: Vec<&Answer> =
        pairs().filter(|(a, b)| a.now == b.now && a.now != Some(a.stored)).map(|(a, _)| a).collect();
    let odd_new = pairs().filter(|(a, b)| a.now != b.now && [a.now, b.now].contains(&Some(a.stored))).count();
    let all = (odd_stored.len() + odd_new) as f64;
    let is_too_often = odd_stored.len() as f64 > all / 3.0 + THRESHOLD * (all * 2.0 / 9.0).sqrt();
    let Some(Answer { game, board, stored, now }) =
        odd_stored.first().filter(|_| odd_new == 0 || is_too_often)
    else {
        return Ok(None);
    };
    let now = now.map_or("fails".into(), |now| format!("plays {now}"));
    Ok(Some(format!("it played {stored} on {board} in game {game}, and now {now}")))
}

/// Takes the player through stored games, whatever it answers, for as long as `go_on` says so after
/// that many answers. A failure ends a game.
fn ask(
    player: &mut dyn Player,
    plan: &Plan,
    games: &[StoredGame],
    harness: &Harness,
    go_on: impl Fn(usize) -> bool,
) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    for batch in games.chunks(player.batch_size()) {
        let mut active: Vec<(Game, &[Move])> =
            batch.iter().map(|(index, moves)| (plan.game(*index), &moves[..])).collect();
        while !active.is_empty() && go_on(answers.len()) {
            let mut turns: Vec<_> = active.iter_mut().map(|(game, _)| game.turn_mut()).collect();
            let mut choices = Vec::new();
            let outcome = player.choose_all(&mut turns, &mut choices);
            harness.context.stop.check()?;
            if let Err(NoMove::Aborted(error)) = outcome {
                return Err(error);
            }
            let mut choices = choices.into_iter();
            active.retain_mut(|(game, moves)| {
                let (turn, stored, now) = (game.turn(), moves[0], choices.next());
                answers.push(Answer { game: turn.game(), board: *turn.board(), stored, now });
                *moves = &moves[1..];
                now.is_some() && game.play(stored).is_some() && !moves.is_empty()
            });
        }
    }
    Ok(answers)
}
