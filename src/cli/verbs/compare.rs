//! `compare`: the game's searches side by side, totalled over all instances.

use super::{for_each, json};
use crate::cli::failure::Failure;
use crate::cli::found::{AnyAnswer, Outcome};
use crate::cli::instance::Instance;
use crate::cli::plan::Plan;
use crate::cli::session::Session;
use crate::inspect::{Comparison, ComparisonRow, DEFAULT_ROW_TIME};
use crate::run::Error;

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let (mut totals, mut instances, mut is_aborted) = (Comparison::new(), 0, false);
    let ending = for_each(session, &mut |instance| {
        is_aborted = true;
        let comparison = compare(session, &instance, &totals)
            .map_err(|error| session.search_error(instance.line, &error))?;
        if let Some(fault) = comparison.fault() {
            print(session, &comparison, 1)?;
            return Err(session.error_at(instance.line, format!("{fault} on this instance")));
        }
        totals.merge(comparison);
        (instances, is_aborted) = (instances + 1, false);
        Ok(())
    });
    if instances > 0 && !is_aborted {
        print(session, &totals, instances)?;
    }
    // A stopped row is a normal result. The run counts as stopped only if no row has finished.
    let finished = totals.rows().iter().any(|row| row.stopped == 0);
    ending.and(if finished { Ok(()) } else { Err(Failure::Stopped) })
}

fn compare(
    session: &Session,
    instance: &Instance,
    totals: &Comparison,
) -> Result<Comparison, Error> {
    let has_bound = instance.game.facts(0).bound.is_some();
    let mut rows = Vec::new();
    for plan in &session.plans {
        let spec = &session.program.searches[plan.search];
        if spec.takes("no-bound") {
            rows.push((spec.name.clone(), Plan { bound: false, ..plan.clone() }));
            rows.extend(
                (has_bound && plan.bound).then(|| (format!("{} + bound", spec.name), plan.clone())),
            );
        } else if has_bound || !spec.needs_bound || session.args.has("search") {
            rows.push((spec.name.clone(), plan.clone()));
        }
    }
    let mut comparison = Comparison::new();
    let search = |plan: &Plan, name: &str, memo: bool| {
        let mut plan = plan.clone();
        plan.mode.memo = memo;
        if plan.settings.limits.is_open_ended() {
            plan.settings.simulations = Some(plan.settings.most_simulations());
            let earlier = totals.rows().iter().find(|row| row.name == name);
            let spent = earlier.map(|row| row.stats.elapsed).unwrap_or_default();
            plan.settings.limits.time = Some(DEFAULT_ROW_TIME.saturating_sub(spent));
        }
        as_solved(instance, &plan)
    };
    for (name, plan) in &rows {
        let spec = &session.program.searches[plan.search];
        if spec.plain && spec.memoized {
            let with_table = search(plan, &format!("{name} + table"), true);
            comparison.add_pair(name, || search(plan, name, false), with_table)?;
        } else {
            comparison.add_row(name, search(plan, name, spec.memoized))?;
        }
    }

    // A puzzle with cycles gets `AStar` even if the program does not offer it.
    let is_chosen = session.args.has("search") || session.args.has("count");
    let searches = &session.program.searches;
    if let Some(astar) = searches.iter().position(|spec| spec.handles_cycles && spec.memoized)
        && comparison.has_cycle()
        && has_bound
        && !is_chosen
        && rows.iter().all(|(_, plan)| plan.search != astar)
    {
        let (name, mut plan) = (&searches[astar].name, session.plans[0].clone());
        (plan.search, plan.mode.variant) = (astar, None);
        // A puzzle that `AStar` refuses, such as one that lacks a bound somewhere, keeps its rows.
        if let Ok(report) = search(&plan, name, true) {
            comparison.add_row(name, Ok(report))?;
        }
    }
    Ok(comparison)
}

/// A search's outcome, with the score that `solve` prints.
fn as_solved(instance: &Instance, plan: &Plan) -> Outcome<usize> {
    let mut instance = instance.duplicate();
    let mut report = instance.search(plan)?;
    instance.rewind_with(&mut report);
    if let AnyAnswer::Line(Some(score), line) = &mut report.answer {
        *score =
            instance.game.answer(*score, line).and_then(|text| text.parse().ok()).unwrap_or(*score);
    }
    Ok(report)
}

fn print(session: &Session, comparison: &Comparison, instances: u64) -> Result<(), Failure> {
    if !session.args.has("json") {
        return session.console.print(comparison);
    }
    let json_row = |row: &ComparisonRow| {
        let numbers: Option<Vec<_>> = row.answer.split(' ').map(|word| word.parse().ok()).collect();
        let answer = match numbers {
            _ if instances > 1 || row.answer == "none" => json::NULL.into(),
            Some(numbers) if session.program.info.is_general() => json::payoffs(&numbers),
            _ => json::integer_or_string(&row.answer),
        };
        json::object(&[
            ("search", &json::encode(row.name.as_str())),
            ("answer", &answer),
            ("proven", &(row.stopped == 0)),
            ("stopped", &row.stopped),
            ("stats", &json::stats(&row.stats)),
        ])
    };
    let rows: Vec<_> = comparison.rows().iter().map(json_row).collect();
    session.console.print(json::object(&[
        ("instances", &instances),
        ("agree", &comparison.agree()),
        ("verdict", &json::encode(comparison.verdict().as_str())),
        ("rows", &json::array(&rows)),
    ]))
}
