//! One binary, since each would link Unicorn anew.

mod campaigns;
mod catalog;
mod compare;
mod evidence;
mod examples;
mod export;
mod failures;
mod listings;
mod needles;
mod ports;
mod rows;
mod sequence_files;
mod stops;
mod support;
mod sweeps;
mod targets;
mod verdicts;
mod witnesses;
