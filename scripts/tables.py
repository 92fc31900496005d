#!/usr/bin/env python3
"""Rewrites the tables in docs/ that x87diff generates."""

import re
import subprocess
import tempfile
from json import loads
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def x87diff(*arguments: str) -> str:
    command = ["cargo", "run", "--quiet", "--release", "--", *arguments]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


def share(part: int, whole: int) -> str:
    return f"{float(f'{100 * part / whole:.2g}'):g}%" if part else "–"


def comparison_row(name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        found = loads(x87diff("compare", name, "--cases", "2e6", "--json", "--out", folder))
    counts = {other["arithmetic"]: other["differing"] for other in found["alternatives"]}
    kinds = ("realistic", "edge")
    cells = [" / ".join(share(parts[kind], found["cases"][kind]) for kind in kinds) for parts in counts.values()]
    enough = [plain for plain in ("f32", "f64") if not any(counts[plain][kind] for kind in kinds)]
    return f"| `{name}` | {' or '.join(enough) or 'no'} | {' | '.join(cells)} |\n"


def put(page: str, table: str) -> None:
    path = ROOT / "docs" / page
    before, _, after = re.split("(?s)(?<=<!-- generated -->\n)(.*)(?=<!-- end -->)", path.read_text())
    path.write_text(before + table + after)


put("unicorn.md", x87diff("report", "corpora/witnesses", "--map"))
HEAD = "| sequence | plain floats? | PC53 | PC64 | f32 | f64 |\n| --- | --- | --- | --- | --- | --- |\n"
put("game.md", HEAD + "".join(comparison_row(entry["name"]) for entry in loads(x87diff("list", "--json"))))
