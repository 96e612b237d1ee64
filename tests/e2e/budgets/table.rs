//! The results: for each figure its median, its spread and its target.

use std::fmt;

pub struct Row {
    name: String,
    unit: &'static str,
    limit: Option<f64>,
    /// The limit is a share of a peer's figure from another run.
    borrowed: bool,
}

impl Row {
    pub fn new(name: impl Into<String>, unit: &'static str) -> Self {
        Self { name: name.into(), unit, limit: None, borrowed: false }
    }

    pub fn at_most(self, limit: impl Into<Option<f64>>) -> Self {
        Self { limit: limit.into(), ..self }
    }

    /// A target that comes from a peer's recorded figure, which is only a guide on another machine.
    pub fn at_most_by_record(self, limit: impl Into<Option<f64>>) -> Self {
        Self { borrowed: true, ..self.at_most(limit) }
    }
}

#[derive(Default)]
pub struct Table(Vec<(Row, Vec<f64>)>);

impl Table {
    pub fn add(&mut self, row: Row, sample: f64) {
        eprintln!("         {}: {sample:.2} {}", row.name, row.unit);
        match self.0.iter_mut().find(|(known, _)| known.name == row.name) {
            Some((_, samples)) => samples.push(sample),
            None => self.0.push((row, vec![sample])),
        }
    }
}

/// The sample that `percent` of all are at most.
pub fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100).max(1) - 1]
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "| Figure | Median | Spread | Target |\n|---|---|---|---|")?;
        for (Row { name, unit, limit, borrowed }, samples) in &self.0 {
            let [least, median, most] = [0, 50, 100].map(|percent| percentile(samples, percent));
            let target = limit.map(|limit| {
                format!(
                    "{limit}{}: {}",
                    if *borrowed { "\\*" } else { "" },
                    if median <= limit { "met" } else { "MISSED" }
                )
            });
            writeln!(
                out,
                "| {name} | {median:.2} {unit} | {least:.2} to {most:.2} | {} |",
                target.unwrap_or_default()
            )?;
        }
        writeln!(out, "\n\\* From a peer's figure that was not measured in this run.")
    }
}

#[test]
fn the_median_decides_whether_a_target_is_met() {
    let mut table = Table::default();
    for sample in [9.0, 1.0, 3.0] {
        table.add(Row::new("a", "s").at_most(3.0), sample);
        table.add(Row::new("b", "s").at_most_by_record(2.0), sample);
    }
    let text = table.to_string();
    assert!(text.contains("| a | 3.00 s | 1.00 to 9.00 | 3: met |") && text.contains("| 2\\*: MISSED |"), "{text}");
}
