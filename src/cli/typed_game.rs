//! Implements the object-safe game for one game type. It is compiled again for each game.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug};
use std::ops::Range;
use std::rc::Rc;

use super::dyn_game::{BoxedGame, DynGame, GameSource, Relation, Searcher, TreeStyle};
use super::erased_move::{ErasedMove, erase_moves};
use super::found::{AnyAnswer, Outcome};
use super::input::{Input, InputError};
use super::opponent::{Opponent, Start};
use super::plan::Plan;
use super::playable::Playable;
use super::runner::Runner;
use crate::inspect::check::footprint;
use crate::inspect::general_view::Reward;
use crate::inspect::perft::perft_within;
use crate::inspect::rules::Rules;
use crate::inspect::view::{Facts, View};
use crate::run::{ChargedVec, Error, Report, Stats, Status, status_of};

/// What the positions of one game type share.
pub(super) struct TypedSource<G: Playable> {
    pub(super) rules: Rules<G>,
    pub(super) runners: Vec<Runner<G>>,
    /// The position that [`DynGame::set_operand`] has stored.
    pub(super) operand: Cell<Option<G>>,
}

impl<G: Playable> GameSource for TypedSource<G> {
    fn read<'a>(&'a self, input: &mut Input) -> Result<Option<BoxedGame<'a>>, InputError> {
        Ok(input.instance()?.map(|game| Box::new(TypedGame::new(self, game)) as BoxedGame))
    }

    fn opening(&self) -> Result<BoxedGame<'_>, InputError> {
        Ok(Box::new(TypedGame::new(self, G::opening()?)))
    }
}

struct TypedGame<'a, G: Playable> {
    source: &'a TypedSource<G>,
    game: G,
    list: Vec<G::Move>,
    /// The position that was read, and the moves played since. It is `None` before the first move.
    history: Option<(Rc<G>, Vec<G::Move>)>,
    undos: Vec<(G::Move, G::Undo)>,
    opponent: Option<Rc<RefCell<Opponent<'a, G>>>>,
}

impl<'a, G: Playable> TypedGame<'a, G> {
    fn new(source: &'a TypedSource<G>, game: G) -> Self {
        Self { source, game, list: Vec::new(), history: None, undos: Vec::new(), opponent: None }
    }
}

impl<G: Playable> Debug for TypedGame<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.fmt(f)
    }
}

impl<'a, G: Playable> DynGame<'a> for TypedGame<'a, G> {
    fn duplicate(&self) -> BoxedGame<'a> {
        let (list, history, opponent) =
            (self.list.clone(), self.history.clone(), self.opponent.clone());
        Box::new(Self { list, history, opponent, ..Self::new(self.source, self.game.clone()) })
    }

    fn facts(&self, max_moves: usize) -> Facts {
        self.source.rules.view(&self.game, max_moves).facts
    }

    fn view(&self, max_moves: usize) -> View<ErasedMove> {
        erase_moves(self.source.rules.view(&self.game, max_moves))
    }

    fn footprint(&self) -> usize {
        footprint(&self.game)
    }

    fn draw(&self) -> String {
        self.game.draw()
    }

    fn list_moves(&mut self, max_moves: usize) -> Range<usize> {
        self.list = (self.source.rules.moves)(&self.game, max_moves);
        0..self.list.len()
    }

    fn list_null_move(&mut self) -> Range<usize> {
        self.list = Vec::from_iter(self.source.rules.view(&self.game, 1).null_move);
        0..self.list.len()
    }

    fn list_legal_moves(&mut self) -> Range<usize> {
        self.list = self.game.legal_moves();
        0..self.list.len()
    }

    fn rewind(&mut self) -> Range<usize> {
        let first = self.list.len();
        if let Some((start, played)) = self.history.take() {
            self.game = Rc::unwrap_or_clone(start);
            self.list.extend(played);
        }
        first..self.list.len()
    }

    fn repetitions(&self) -> usize {
        let Some((start, played)) = &self.history else { return 0 };
        let rules = &self.source.rules;
        let is_same = if rules.info.is_keyed { rules.have_same_key } else { G::eq };
        let (mut earlier, mut count) = (G::clone(start), 0);
        for &mv in played {
            count += usize::from(is_same(&earlier, &self.game));
            earlier.apply(mv);
            earlier.start_afresh();
        }
        count
    }

    fn move_name(&self, mv: usize) -> String {
        self.game.move_name(self.list[mv])
    }

    fn line_names(&self, line: &[usize]) -> Vec<String> {
        let (mut game, mut names) = (self.game.clone(), Vec::new());
        for &mv in line {
            names.push(game.move_name(self.list[mv]));
            game.apply(self.list[mv]);
            game.start_afresh();
        }
        names
    }

    fn expand_move_name(&self, word: &str) -> Vec<String> {
        self.game.expand_move_name(word)
    }

    fn stages(&self, mv: usize) -> Vec<(String, String)> {
        self.game.steps(self.list[mv])
    }

    fn answer(&self, score: i128, line: &[usize]) -> Option<String> {
        self.game.answer(score, &line.iter().map(|&mv| self.list[mv]).collect::<Vec<_>>())
    }

    fn reward(&self, mv: usize) -> Reward {
        (self.source.rules.reward)(&self.game, self.list[mv])
    }

    fn play(&mut self, mv: usize) {
        let history = self.history.get_or_insert_with(|| (Rc::new(self.game.clone()), Vec::new()));
        history.1.push(self.list[mv]);
        self.game.apply(self.list[mv]);
        self.game.start_afresh();
    }

    fn apply(&mut self, mv: usize) {
        let mv = std::mem::take(&mut self.list)[mv];
        self.undos.push((mv, self.game.apply(mv)));
    }

    fn undo(&mut self) {
        if let Some((mv, undo)) = self.undos.pop() {
            self.game.undo(mv, undo);
        }
    }

    fn set_operand(&self) {
        self.source.operand.set(Some(self.game.clone()));
    }

    fn compare_with_operand(&self, relation: Relation) -> bool {
        let holds = match relation {
            Relation::Equal => G::eq,
            Relation::SameKey => self.source.rules.have_same_key,
            Relation::Dominates => self.source.rules.dominates,
        };
        self.source.operand.take().is_some_and(|other| holds(&self.game, &other))
    }

    fn restore_from_operand(&mut self) -> bool {
        let restore = self.source.rules.restore_from_key_of;
        self.source.operand.take().is_some_and(|other| restore(&mut self.game, &other))
    }

    fn searcher(&mut self) -> Searcher<'_> {
        let (runners, game, list) = (&self.source.runners, &mut self.game, &mut self.list);
        Box::new(move |plan| {
            let report = (Runner::find(runners, plan)?.run)(plan, game)?;
            // Only a plan that asks for several lines has a way to show them.
            let report = if plan.lists_lines() { report } else { report.map(AnyAnswer::into_best) };
            Ok(report.map(|answer| answer.move_into(list)))
        })
    }

    fn start_opponent(&mut self, plan: &Plan) {
        let runner = Runner::find(&self.source.runners, plan);
        if let Some(new_opponent) = runner.ok().and_then(|runner| runner.new_opponent) {
            let start = self.history.as_ref().map_or(&self.game, |(start, _)| start);
            let opponent = new_opponent(plan, Start::new(start.clone()));
            self.opponent = Some(Rc::new(RefCell::new(opponent)));
        }
    }

    fn think(&mut self, plan: &Plan) -> Outcome<usize> {
        let Some(opponent) = &self.opponent else { return self.searcher()(plan) };
        let played = self.history.as_ref().map_or(&[][..], |(_, played)| played);
        let report = opponent.borrow_mut()(&mut self.game, played)?;
        Ok(report.map(|answer| answer.move_into(&mut self.list)))
    }

    fn perft(&mut self, plan: &Plan, depth: usize) -> Result<Report<Vec<u64>>, Error> {
        let (mut limiter, memory) = (plan.settings.limiter(), plan.settings.memory());
        let (mut moves, mut counts) = (ChargedVec::new(&memory), Vec::new());
        let ending = self.game.moves().into_iter().try_for_each(|mv| {
            limiter.tick()?;
            let undo = self.game.apply(mv);
            let (lines, ending) = perft_within(&mut self.game, depth - 1, &mut limiter, &memory);
            self.game.undo(mv, undo);
            moves.push(mv)?;
            counts.push(lines);
            ending
        });
        self.list = moves.into_vec();
        Ok(Report::new(counts, status_of(ending)?, Stats { depth, ..limiter.stats() }))
    }

    fn tree(&self, plan: &Plan, style: TreeStyle) -> Result<(String, Status), Error> {
        let record = Runner::find(&self.source.runners, plan)?.record.ok_or(Error::Inconsistent)?;
        let mut tree = record(plan, &self.game)?.move_names(G::move_name);
        if let Some(max_nodes) = style.max_nodes {
            tree = tree.max_nodes(max_nodes);
        }
        if style.has_boards {
            tree = tree.labels(|game| without_colour(&game.draw()));
        }
        Ok((tree.to_string(), tree.status()))
    }
}

fn without_colour(drawing: &str) -> String {
    anstream::adapter::strip_str(drawing).to_string()
}
