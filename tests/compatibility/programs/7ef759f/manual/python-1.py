import peirce

result = peirce.verify("Statins reduce major cardiovascular events", "examples/statins")
print(result.verdict.label)
for row in result.evidence:
    if row.counted:
        print(row.stance, row.quotes[0].text)
