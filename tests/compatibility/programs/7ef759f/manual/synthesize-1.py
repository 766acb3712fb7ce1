import peirce

result = peirce.synthesize("sleep", theses="examples/sleep_theses.csv")
for principle in result.principles:
    print(principle.id, principle.type, principle.confidence, principle.claim, principle.caveat)
print(result.validation.valid, result.validation.uncovered)
