import peirce

result = peirce.verify("Statins reduce major cardiovascular events", "examples/statins")
print(result.verdict.label, result.verdict.flip.text)
for row in result.evidence:
    print(row.source_id, row.stance, row.reason or row.quotes[0].text)
