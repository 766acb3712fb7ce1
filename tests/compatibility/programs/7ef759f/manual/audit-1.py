import peirce

run = peirce.verify("Statins reduce major cardiovascular events", "examples/statins")
bundle = peirce.export(run.run_id, "statins.jsonl")

report = peirce.replay("statins.jsonl", head=run.head, signer=bundle.signer)
assert report.intact and report.reproduced

stricter = peirce.fork(run.run_id, {"supported_at": 0.9})
assert stricter.verdict.label == "contested" and stricter.usage.calls == 0
