"""Writes a golden MongoDB backup with a release's own commands. Run it with that release's Python:

    RELEASE/.venv/bin/python -m tests.compatibility.golden_backup NAME

It makes `golden/NAME.backup.gz`, and beside it what `peirce show` printed for each run.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.compatibility.snapshot import PEIRCE
from tests.paths import ROOT

GOLDEN = Path(__file__).parent / "golden"
QUESTION = "How can hospitals slow the evolution of antibiotic resistance?"
HYPOTHESES = {
    "question": "How can a battery survive deep frost?",
    "hypotheses": [
        {"id": "h1", "statement": "An ice-binding peptide keeps an electrolyte liquid in frost."},
        {"id": "h2", "statement": "An ice-binding sugar keeps an electrolyte liquid in frost."},
        {"id": "h3", "statement": "A pack with such an electrolyte needs no heater."},
    ],
}


def fill(peirce, folder):
    """A run of each job, then a correction, a retraction and an erasure."""
    verified = peirce("verify", "Statins reduce major cardiovascular events", "examples/statins")
    peirce("synthesize", "statins and cardiovascular events", "examples/statins")
    peirce("synthesize", "sleep", "--theses", "examples/sleep_theses.csv")
    peirce("discover", QUESTION, "examples/resistance.jsonl", "--hypotheses", "3")
    (folder / "hypotheses.json").write_text(json.dumps(HYPOTHESES))
    peirce("integrate", folder / "hypotheses.json")
    ids = {Path(row["path"]).stem: row["id"] for row in verified["sources"]}
    peirce("correct", verified["run_id"], ids["aurora"], "--stance=neutral", "--reason=Dialysis")
    peirce("retract", ids["cards"], "--reason", "To test a retraction")
    peirce("erase", ids["woscops"], "--yes")


def main(name, folder):
    env = os.environ | {"PEIRCE_HOME": str(folder), "PEIRCE_MODEL": "local", "LOGNAME": "ana"}

    def peirce(*arguments):
        command = [PEIRCE, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, env=env, cwd=ROOT))

    with (
        gzip.open(GOLDEN / f"{name}.shown.json.gz", "xt") as shown,
        subprocess.Popen([PEIRCE, "up", "--json"], env=env, stdout=subprocess.PIPE) as up,
    ):
        try:
            ready = json.loads(up.stdout.readline())
            env |= {"PEIRCE_NATS_URL": ready["nats_url"], "PEIRCE_MONGO_URL": ready["mongo_url"]}
            fill(peirce, folder)
            json.dump([peirce("show", run["run_id"]) for run in peirce("runs")["runs"]], shown)
            peirce("backup", GOLDEN / f"{name}.backup.gz")
        finally:
            up.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
