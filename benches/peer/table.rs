//! The table that sets both graders and the floor side by side.

pub struct Comparison {
    pub work: String,
    pub ours: Figures,
    pub peer: Option<Figures>,
    pub floor: f64,
    /// The peer and the floor were timed on this many students only.
    pub scaled_from: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Figures {
    pub seconds: f64,
    /// In MiB.
    pub memory: f64,
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 {
        format!("{:.0} ms", seconds * 1000.0)
    } else {
        format!("{seconds:.2} s")
    }
}

pub fn print(comparisons: &[Comparison]) {
    if comparisons.is_empty() {
        return;
    }
    println!("| median wall time | grade | peer | peer ÷ grade | floor | grade ÷ floor |");
    println!("|---|--:|--:|--:|--:|--:|");
    for row in comparisons {
        let (ours, floor) = (row.ours.seconds, row.floor);
        let star = if row.scaled_from.is_some() { "*" } else { "" };
        let peer = beside(row, |figures| figures.seconds, |peer| duration(peer) + star);
        println!(
            "| {} | {} | {peer} | {}{star} | {:.2}× |",
            row.work,
            duration(ours),
            duration(floor),
            ours / floor,
        );
    }
    if let Some(part) = comparisons.iter().find_map(|row| row.scaled_from) {
        println!("\n\\* Timed on {part} of the students, on all cores, and scaled up.");
    }

    println!("\n| peak memory of all processes | grade | peer | peer ÷ grade |");
    println!("|---|--:|--:|--:|");
    for row in comparisons {
        let size = |memory: f64| format!("{memory:.0} MiB");
        let peer = beside(row, |figures| figures.memory, size);
        println!("| {} | {} | {peer} |", row.work, size(row.ours.memory));
    }
    println!();
}

/// Two cells: the peer's figure and its ratio to ours.
fn beside(row: &Comparison, figure: fn(Figures) -> f64, shown: impl Fn(f64) -> String) -> String {
    match row.peer.map(figure) {
        Some(peer) => format!("{} | {:.1}×", shown(peer), peer / figure(row.ours)),
        None => " | ".to_owned(),
    }
}
