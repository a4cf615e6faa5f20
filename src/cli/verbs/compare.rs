//! `compare`: the game's searches side by side, totalled over all instances.

use serde_json::json;

use super::output::{number_or_text, stats_json};
use crate::cli::plan::{Found, Plan, Solver};
use crate::cli::session::{Instance, Session};
use crate::cli::{Algorithm, Failure, Playable};
use crate::inspect::{Comparison, PATIENCE};
use crate::run::{Error, Report};
use crate::search::Search;

pub(super) fn run<G: Playable>(session: &mut Session<G>) -> Result<(), Failure> {
    let (mut totals, mut instances) = (Comparison::new(), 0);
    let ending = loop {
        let instance = match session.next() {
            Ok(Some(instance)) => instance,
            other => break other.map(|_| ()),
        };
        let comparison = compare(session, &instance, &totals)
            .map_err(|error| session.search_error(instance.line, &error))?;
        if comparison.disagree() {
            print(session, &comparison, 1)?;
            return Err(session.error_at(instance.line, "the searches disagree on this instance"));
        }
        totals.merge(comparison);
        instances += 1;
    };
    if instances > 0 {
        print(session, &totals, instances)?;
    }
    // A stopped row is a finding. Only a table without a finished row lacks its answer.
    let finished = totals.rows().iter().any(|row| row.stopped == 0);
    ending.and(if finished { Ok(()) } else { Err(Failure::Stopped) })
}

fn compare<G: Playable>(
    session: &Session<G>,
    instance: &Instance<G>,
    totals: &Comparison,
) -> Result<Comparison, Error> {
    let (rules, game) = (&session.cli.rules, &mut instance.game.clone());
    let bounded = rules.puzzle.as_ref().is_some_and(|puzzle| (puzzle.bound)(game).is_some());
    let mut rows = Vec::new();
    for plan in &session.plans {
        match plan.algorithm {
            Some(Algorithm::Dfs) => {
                rows.push(("dfs", Plan { bound: false, ..plan.clone() }));
                rows.extend((bounded && plan.bound).then(|| ("dfs + bound", plan.clone())));
            }
            Some(Algorithm::IdaStar | Algorithm::AStar)
                if !bounded && session.args.search.is_empty() => {}
            algorithm => rows.push((algorithm.map_or("count", Algorithm::name), plan.clone())),
        }
    }
    let mut comparison = Comparison::new();
    for (name, plan) in rows {
        let row = comparison.rows().len();
        let solver = |row: usize, memo: bool| {
            let mut plan = Plan { memo, ..plan.clone() };
            if plan.limits.time.is_none() && plan.limits.nodes.is_none() {
                let spent = totals.rows().get(row).map(|row| row.stats.elapsed).unwrap_or_default();
                plan.limits.time = Some(PATIENCE.saturating_sub(spent));
            }
            AsSolved { solver: (session.cli.solver)(&plan), instance }
        };
        if rules.key.is_some() && plan.algorithm != Some(Algorithm::AStar) {
            comparison.run_pair(name, solver(row, false), solver(row + 1, true), game)?;
        } else {
            comparison.run(name, solver(row, false), game)?;
        }
    }
    Ok(comparison)
}

/// A search whose scores are those that `solve` prints.
struct AsSolved<'a, G: Playable> {
    solver: Solver<G>,
    instance: &'a Instance<G>,
}

impl<G: Playable> Search<G> for AsSolved<'_, G> {
    type Answer = Found<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let mut report = self.solver.search(game)?;
        self.instance.prepend_opening(&mut report.answer);
        if let Found::Line(Some(score), moves) = &mut report.answer {
            let printed = self.instance.origin().0.answer(*score, moves);
            *score = printed.and_then(|text| text.parse().ok()).unwrap_or(*score);
        }
        Ok(report)
    }
}

fn print<G: Playable>(
    session: &Session<G>,
    comparison: &Comparison,
    instances: u64,
) -> Result<(), Failure> {
    if !session.args.json {
        return session.console.print(comparison);
    }
    let row_json = |row: &crate::ComparisonRow| {
        let answer = if instances > 1 || row.answer == "none" {
            "null".into()
        } else {
            number_or_text(&row.answer)
        };
        let (name, proven, stats) = (json!(row.name), row.stopped == 0, stats_json(&row.stats));
        format!(
            r#"{{"search":{name},"answer":{answer},"proven":{proven},"stopped":{},"stats":{stats}}}"#,
            row.stopped
        )
    };
    let rows = comparison.rows().iter().map(row_json).collect::<Vec<_>>().join(",");
    let (agree, verdict) = (comparison.agree(), json!(comparison.verdict()));
    session.console.print(format_args!(
        r#"{{"instances":{instances},"agree":{agree},"verdict":{verdict},"rows":[{rows}]}}"#
    ))
}
