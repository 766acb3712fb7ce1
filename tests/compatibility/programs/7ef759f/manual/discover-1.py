import peirce

result = peirce.discover(
    "How can we slow the evolution of antibiotic resistance without developing new drugs?",
    "examples/resistance.jsonl",
    hypotheses=3,
)
for hypothesis in result.hypotheses:
    print(hypothesis.rank, hypothesis.verdict, hypothesis.title)
