"""Prints each verdict, old or new, and carries on after a restart from where it stopped."""

import json
import sys
from pathlib import Path

import peirce

checkpoint = Path(sys.argv[1] if len(sys.argv) > 1 else "position.json")
position = json.loads(checkpoint.read_text()) if checkpoint.exists() else {}

for delivery in peirce.subscribe(after=position, types="peirce.run.completed"):
    result = peirce.show(delivery.run, at=delivery.seq)
    if isinstance(result, peirce.VerifyResult) and result.verdict:
        print(delivery.run, result.verdict.label, flush=True)
    position[delivery.run] = delivery.seq
    # Replaced in one step, so that a crash can't leave half a file.
    checkpoint.with_suffix(".new").write_text(json.dumps(position))
    checkpoint.with_suffix(".new").replace(checkpoint)
