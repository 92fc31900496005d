"""Whole commands as users type them, beside what porters use today: Unicorn from Python."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from unicorn import UC_ARCH_X86, UC_MODE_32, Uc, x86_const

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = os.environ | {"PATH": f"{ROOT}/target/release:{os.environ['PATH']}", "ROOT": str(ROOT)}
FTOL = "558bec83c4f49bd97dfe9b668b45fe80cc0c668945fcd96dfcdf7df4d96dfe8b45f48b55f8c9c3"
TICK = "timer=9 perk=1 active=1 gate=0"
AIM = '"$ROOT/examples/aim/aim.toml" --in-range'
PYTHON_PORT = '"python3 $ROOT/examples/aim/right.py"'

# What is timed, its sizes, what makes its input, and the command.
COMMANDS = [
    (
        "`run tick --rows`, CSV",
        (10**4, 10**7),
        "(echo raw_dt; seq -f 0.0%.0f 1 {n}) > rows",
        f"x87diff run tick --rows rows {TICK}",
    ),
    (
        "`replay` of `e14` rows, JSON Lines",
        (10**4, 10**6),
        "x87diff export e14 --vectors jsonl --cases {n} > rows",
        "x87diff replay rows --sequence e14 --engines model,formula",
    ),
    (
        "`replay` of witnesses",
        (10, 1000),
        'for i in $(seq {n}); do cp "$ROOT/tests/schema-1.json" $i.json; done',
        "x87diff replay .",
    ),
    (
        "`minimize`, by instructions in the witness",
        (30, 3000),
        "x87diff list fsin | awk '{{ while (/^fsin/ && n++ < {n}) print \"fchs\" }} 1' > s; x87diff run s x=1e18",
        "x87diff minimize findings --out least",
    ),
    ("`compare e16`", (2 * 10**5, 2 * 10**6), "", "x87diff compare e16 --cases {n}"),
    ("`export tick --vectors csv`", (10**3, 10**6), "", "x87diff export tick --vectors csv --cases {n}"),
    (
        "`fuzz --port`, the C example",
        (10**4, 10**7),
        'cc -O2 "$ROOT/examples/aim/right.c" -I"$ROOT/capi/include" "$ROOT/target/release/libpc24c.a" -o port -lm',
        f"x87diff fuzz {AIM} --cases {{n}} --port ./port",
    ),
    ("`fuzz --port`, the Python example", (10**4, 10**6), "", f"x87diff fuzz {AIM} --cases {{n}} --port {PYTHON_PORT}"),
    ("`fuzz program`", (10**5, 10**7), "", "x87diff fuzz program --cases {n}"),
]


def measure(command: str, folder: str | Path) -> tuple[float, float]:
    """Seconds, and the largest process's peak megabytes."""
    started, silent = time.perf_counter(), subprocess.DEVNULL
    # A child of this process would inherit its peak, so GNU time starts the command.
    with tempfile.NamedTemporaryFile("r") as peak:
        timed = ["/usr/bin/time", "-f", "%M", "-o", peak.name, "sh", "-c", command]
        subprocess.run(timed, cwd=folder, env=ENVIRONMENT, stdout=silent, stderr=silent, check=True)
        return time.perf_counter() - started, int(peak.read()) / 1024


def rate(command: str) -> float:
    """Cases a second, from the receipt of a fuzzing run."""
    with tempfile.TemporaryDirectory() as folder:
        measure(f"X87DIFF_OUT={folder} {command}", ROOT)
        receipt = json.loads(next(Path(folder).glob("receipts/*.json")).read_text())
    return float(receipt["cases"] / receipt["seconds"])


def python_rate(cases: int = 50_000) -> float:
    code, data, entry = 0x1000, 0x2000, bytes.fromhex("d90500200000 e800010000")
    unicorn = Uc(UC_ARCH_X86, UC_MODE_32)
    unicorn.mem_map(code, 0x3000)
    unicorn.mem_write(code, entry + bytes(0x100) + bytes.fromhex(FTOL))
    unicorn.reg_write(x86_const.UC_X86_REG_ESP, 0x3800)
    unicorn.reg_write(x86_const.UC_X86_REG_FPCW, 0x007F)
    started = time.perf_counter()
    for whole in range(cases):
        # The f32 whose value is 2^23 + whole.
        unicorn.mem_write(data, (0x4B00_0000 + whole).to_bytes(4, "little"))
        unicorn.emu_start(code, code + len(entry))
        assert unicorn.reg_read(x86_const.UC_X86_REG_EAX) == 2**23 + whole
    return cases / (time.perf_counter() - started)


def start_up(command: str) -> float:
    return 1000 * statistics.median(measure(command, ROOT)[0] for _ in range(21))


def main() -> None:
    rounds = [
        (python_rate(), *(rate(f"x87diff fuzz ftol --time 2s --jobs {jobs}") for jobs in (1, 2))) for _ in range(5)
    ]
    peer, one, two = map(statistics.median, zip(*rounds))
    guided = rate("cargo fuzz run ftol -- -max_total_time=20")
    ours, theirs = start_up("x87diff run ftol x=1.5"), start_up(f"{sys.executable} -c 'import unicorn'")
    print("| what | x87diff | beside | ratio |\n| --- | --- | --- | --- |")
    print(f"| `x87diff fuzz ftol --jobs 1` | {one:,.0f}/s | Unicorn from Python, {peer:,.0f}/s | {one / peer:.0f}x |")
    print(f"| `x87diff fuzz ftol --jobs 2` | {two:,.0f}/s | one job | {two / one:.2f}x |")
    print(f"| `cargo fuzz run ftol` | {guided:,.0f}/s | Unicorn from Python | {guided / peer:.0f}x |")
    print(f"| `x87diff run ftol x=1.5` | {ours:.1f} ms | `import unicorn`, {theirs:.1f} ms | {theirs / ours:.1f}x |")
    print("\n| command | size | seconds | MB | size | seconds | MB |\n| --- | --- | --- | --- | --- | --- | --- |")
    for name, sizes, preparation, command in COMMANDS:
        cells = ""
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                measure(preparation.format(n=size), folder)
                seconds, megabytes = measure(command.format(n=size), folder)
            cells += f" {size:,} | {seconds:.2f} | {megabytes:.0f} |"
        print(f"| {name} |{cells}", flush=True)


if __name__ == "__main__":
    main()
