//! A bar on a terminal, and a plain line every few seconds elsewhere.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::note;
use crate::report::grouped;

pub struct Progress {
    bar: ProgressBar,
    subject: String,
    /// The cases that an earlier run has done.
    resumed: u64,
    started: Instant,
    shown: Instant,
}

impl Progress {
    pub fn new(subject: &str, resumed: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {wide_msg}")
            .unwrap_or(ProgressStyle::default_bar());
        let now = Instant::now();
        Self {
            bar: ProgressBar::new(1000).with_style(style),
            subject: subject.into(),
            resumed,
            started: now,
            shown: now,
        }
    }

    /// `total` and `time` are the limits that the run has.
    pub fn update(&mut self, cases: u64, new: u64, total: Option<u64>, time: Option<Duration>) {
        let interval =
            if self.bar.is_hidden() { Duration::from_secs(5) } else { Duration::from_millis(100) };
        if self.shown.elapsed() < interval {
            return;
        }
        self.shown = Instant::now();
        let elapsed = self.started.elapsed().as_secs_f64();
        let rate = (cases - self.resumed) as f64 / elapsed;
        let by_cases = total.map_or((0.0, f64::MAX), |total| {
            (cases as f64 / total as f64, (total - cases) as f64 / rate)
        });
        let by_time = time.map_or((0.0, f64::MAX), |time| {
            (elapsed / time.as_secs_f64(), time.as_secs_f64() - elapsed)
        });
        let left = HumanDuration(
            Duration::try_from_secs_f64(by_cases.1.min(by_time.1)).unwrap_or_default(),
        );
        let line = format!(
            "{}: {} cases, {} a second, {} new, {left} left",
            self.subject,
            grouped(cases),
            grouped(rate as u64),
            grouped(new)
        );
        if self.bar.is_hidden() {
            return note!("{line}");
        }
        self.bar.set_position((1000.0 * by_cases.0.max(by_time.0)) as u64);
        self.bar.set_message(line);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
