//! `Nrpa`: its plays are real, its proofs are right, and it learns.

use fastrand::Rng;
use gametree::{Error, GameState, Limit, Limits, Nrpa, Puzzle, Search, Status, maximize};

use crate::graph::{Graph, all_plays};
use crate::tiny_memory;

fn plays_are_real<const MAX: bool>() {
    let (mut proven, mut missed) = (0, 0);
    for seed in 0..600 {
        let start = Graph::<MAX>::puzzle(&mut Rng::with_seed(seed), 14);
        let (game, mut search) = (&mut start.clone(), Nrpa::new().seed(seed).simulations(300));
        let report = match seed % 6 {
            0 => search.level(seed as u32 / 6 % 4).search(game),
            1 => search.limits(tiny_memory()).search(game),
            2 => search.limits(Limits::new().nodes(seed % 9)).search(game),
            3 => search.threads(3).search(game),
            _ => search.search(game),
        };
        let (report, best) = (report.unwrap(), start.bellman_ford()[0]);
        assert!(*game == start && report.stats.simulations <= 300, "seed {seed}");
        let score = report.answer.as_ref().map(|play| play.score);
        assert!(
            report.answer.is_none_or(|play| all_plays(game).contains(&(play.score, play.moves))),
            "seed {seed}"
        );
        assert!(report.status != Status::Proven || score == best, "seed {seed}");
        proven += usize::from(report.status == Status::Proven);
        missed += usize::from(seed % 6 > 2 && score != best);
    }
    // A move here is an index, which means another thing in each position, so there is little to
    // learn.
    assert!(proven > 50 && missed < 60, "{proven} {missed}");
}

#[test]
fn a_play_replays_and_a_proven_one_is_the_best() {
    plays_are_real::<true>();
    plays_are_real::<false>();
}

/// Guess 60 digits, and learn only how many are right. A move is a place and a digit, so it means
/// the same in every position, as the policy needs.
#[derive(Clone, Default)]
struct SecretCode(u8);

impl GameState for SecretCode {
    type Move = (u8, u8);
    type Moves = Vec<(u8, u8)>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        (0..4).filter(|_| self.0 < 60).map(|digit| (self.0, digit)).collect()
    }

    fn apply(&mut self, _: Self::Move) {
        self.0 += 1;
    }

    fn undo(&mut self, _: Self::Move, (): ()) {
        self.0 -= 1;
    }
}

impl Puzzle for SecretCode {
    type Score = u8;
    const AIM: gametree::Aim = gametree::Aim::Maximize;

    fn move_score(&self, (place, digit): Self::Move) -> u8 {
        (place % 3 == digit).into()
    }

    fn end_score(&self) -> Option<u8> {
        (self.0 == 60).then_some(0)
    }
}

#[test]
fn it_learns_and_a_seed_repeats_it() {
    let run = |search: Nrpa| search.simulations(3600).search(&mut SecretCode(0)).unwrap();
    let (random, learned) = (run(Nrpa::new().level(0)), run(Nrpa::new()));
    assert_eq!(
        (learned.status, learned.stats.simulations),
        (Status::Stopped(Limit::Simulations), 3600)
    );
    assert_eq!(random.answer, run(Nrpa::new().level(0)).answer);
    assert_ne!(random.answer, run(Nrpa::new().level(0).seed(9)).answer);
    let scores = [random, learned].map(|report| report.answer.unwrap().score);
    assert!(scores[0] < 35 && scores[1] > 50, "{scores:?}");
}

#[test]
fn an_endless_playout_is_an_error() {
    let game = &mut maximize(0, |&at, steps| steps.push(at, 0), |_| None);
    let limits = Limits::new().memory(16 << 20);
    assert_eq!(Nrpa::new().limits(limits).search(game), Err(Error::EndlessPlayout));
}
