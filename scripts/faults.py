#!/usr/bin/env python3
"""Plants each fault of faults.toml in a copy of the model, and times the fuzz target that must catch it.

    scripts/faults.py [WORD]      only the faults whose names have WORD

The copy is built once, with every fault behind a switch, and one is on at a time.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "target/faults"
TARGET_DIR = ["--target-dir", str(ROOT / "fuzz/target")]
SECONDS = 60
IS_INTEL = "GenuineIntel" in Path("/proc/cpuinfo").read_text()

SWITCH = """
extern crate self as pc24;
pub static FAULT: core::sync::atomic::AtomicUsize = core::sync::atomic::AtomicUsize::new(0);
pub fn switch(to: usize) -> usize { FAULT.swap(to, core::sync::atomic::Ordering::Relaxed) }
pub fn planted(fault: usize) -> bool { FAULT.load(core::sync::atomic::Ordering::Relaxed) == fault }
"""
# Where the CPU is no judge of a transcendental, the model without the fault takes its seat.
STAND_IN = """if std::env::var_os("STAND_IN").is_some() {
    let fault = pc24::switch(0);
    let ran = super::model::Model::new(self.0.sequence()).run(batch, wanted, results);
    pc24::switch(fault);
    return ran;
}"""
WIRING = [
    ("src/campaign/libfuzzer.rs", "let chosen = std::env", 'pc24::switch(std::env::var("FAULT")?.parse()?);'),
    ("src/engine/host.rs", "let mut host = self.enter();", STAND_IN),
    ("src/provenance.rs", 'self.vendor == "GenuineIntel"', 'std::env::var_os("STAND_IN").is_some() ||'),
]


@dataclass
class Fault:
    name: str
    number: int
    target: str
    file: str
    right: str
    wrong: str


def replace(file: str, old: str, new: str) -> None:
    text = (COPY / file).read_text()
    if text.count(old) != 1:
        sys.exit(f"{file} has `{old}` {text.count(old)} times, and must have it once")
    (COPY / file).write_text(text.replace(old, new))


def build(faults: list[Fault]) -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns("target", ".git", "corpus", "nightly", "findings"))
    library = COPY / "pc24/src/lib.rs"
    library.write_text(library.read_text() + SWITCH)
    for file, anchor, before in WIRING:
        replace(file, anchor, f"{before} {anchor}")
    for fault in faults:
        switched = f"(if pc24::planted({fault.number}) {{ {fault.wrong} }} else {{ {fault.right} }})"
        replace(fault.file, fault.right, switched)
    built = subprocess.run(
        ["cargo", "fuzz", "build", *TARGET_DIR], cwd=COPY, capture_output=True, text=True, check=False
    )
    if built.returncode != 0:
        sys.exit(built.stderr)


def hunt(target: str, settings: dict[str, str], seconds: int = SECONDS) -> float | None:
    """The seconds from the committed seeds to a saved witness of a new divergence."""
    for folder in ("fuzz/corpus", "findings"):
        shutil.rmtree(COPY / folder, ignore_errors=True)
    command = ["cargo", "fuzz", "run", *TARGET_DIR, target, "--", f"-max_total_time={seconds}", "-seed=1"]
    environment = os.environ | {"X87DIFF_OUT": "findings", "X87DIFF_ENGINES": ""} | settings
    started = time.monotonic()
    ran = subprocess.run(command, cwd=COPY, env=environment, capture_output=True, text=True, check=False)
    verdicts = [json.loads(path.read_text())["verdict"]["status"] for path in COPY.glob("findings/*.json")]
    if (ran.returncode != 0) != ("new" in verdicts):
        sys.exit(f"{target} failed without a witness, or the reverse:\n{ran.stderr[-3000:]}")
    return time.monotonic() - started if ran.returncode != 0 else None


def main() -> None:
    entries = tomllib.loads((ROOT / "scripts/faults.toml").read_text())
    faults = [Fault(name, number, **entry) for number, (name, entry) in enumerate(entries.items(), 1)]
    build(faults)
    for target in {fault.target for fault in faults}:
        if hunt(target, {"FAULT": "0"}, seconds=2) is not None:
            sys.exit(f"{target} fails with no fault on")
    print("| fault | target | with the host | without |\n| --- | --- | --- | --- |")
    missed = False
    for fault in (fault for fault in faults if all(word in fault.name for word in sys.argv[1:])):
        on = {"FAULT": str(fault.number)}
        stand_in = {"STAND_IN": "1"} if "transcendental" in fault.file and not IS_INTEL else {}
        times = [hunt(fault.target, on | more) for more in (stand_in, {"X87DIFF_ENGINES": "formula,unicorn"})]
        hosted, alone = ("not seen" if seconds is None else f"{seconds:.1f} s" for seconds in times)
        print(f"| {fault.name} | `{fault.target}` | {hosted}{' (stand-in)' * len(stand_in)} | {alone} |", flush=True)
        missed |= times[0] is None
    sys.exit(missed)


if __name__ == "__main__":
    main()
