//! Draws the time of plain against memoized `Dfs` as the problem grows, into the SVG file that its
//! argument names.

use std::error::Error;
use std::time::Instant;

use gametree::{Dfs, Keyed, Puzzle, Search};
use gametree_benches::instances::{items, tanks};
use gametree_games::knapsack::Knapsack;
use plotters::coord::Shift;
use plotters::prelude::*;

type AnyResult<T> = Result<T, Box<dyn Error>>;
/// A problem size, and the seconds per instance of the plain and the memoized search.
type Point = (i32, [f64; 2]);

fn time<G: Puzzle + Keyed>(size: i32, games: &mut [G]) -> AnyResult<Point> {
    let (dfs, mut best) = (Dfs::new().use_bound(false), [f64::MAX; 2]);
    for side in [0, 1, 0, 1, 0, 1] {
        let start = Instant::now();
        for game in &mut *games {
            if side == 0 { dfs.clone().search(game) } else { dfs.clone().memoized().search(game) }?
                .proven()?;
        }
        best[side] = best[side].min(start.elapsed().as_secs_f64() / games.len() as f64);
    }
    Ok((size, best))
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    title: &str,
    axis: &str,
    points: &[Point],
) -> AnyResult<()> {
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 18))
        .margin(15)
        .x_label_area_size(40)
        .y_label_area_size(60)
        .build_cartesian_2d(points[0].0..points[points.len() - 1].0, (1e-7..1e0).log_scale())?;
    let duration = |seconds: &f64| format!("{:.0?}", std::time::Duration::from_secs_f64(*seconds));
    chart
        .configure_mesh()
        .x_labels(points.len())
        .max_light_lines(0)
        .x_desc(axis)
        .y_label_formatter(&duration)
        .label_style(("sans-serif", 14))
        .draw()?;
    for (side, (name, colour)) in
        [("plain", RGBColor(11, 92, 173)), ("memoized", RGBColor(217, 119, 6))]
            .into_iter()
            .enumerate()
    {
        let (line, style) =
            (points.iter().map(|&(size, seconds)| (size, seconds[side])), colour.stroke_width(3));
        chart
            .draw_series(LineSeries::new(line, style))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .background_style(WHITE)
        .label_font(("sans-serif", 14))
        .draw()?;
    Ok(())
}

fn main() -> AnyResult<()> {
    let path = std::env::args().nth(1).ok_or("give the path of an SVG file")?;
    let knapsack = |count: u8| {
        let (capacity, items) = items(count.into(), 1000, 100, 0);
        time(count.into(), &mut [Knapsack::new(capacity, &items)])
    };
    let knapsacks = (6..=26).step_by(2).map(knapsack).collect::<AnyResult<Vec<_>>>()?;
    let sharks = [(2, 5000), (3, 5000), (4, 5000), (5, 1000), (6, 100)]
        .map(|(side, count)| time(side.into(), &mut tanks(side, count)));
    let root = SVGBackend::new(&path, (860, 340)).into_drawing_area();
    root.fill(&WHITE)?;
    let (left, right) = root.split_horizontally(430);
    panel(&left, "Knapsack, no bound", "items", &knapsacks)?;
    panel(
        &right,
        "Teen shark, no bound",
        "side of the tank",
        &sharks.into_iter().collect::<AnyResult<Vec<_>>>()?,
    )?;
    Ok(root.present()?)
}
