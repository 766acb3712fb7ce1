from peirce import connect

QUESTION = "How can a battery charge quickly while surviving deep frost?"


def hypothesis(name, mechanism="", prediction="", composite=4.0, **fields):
    return {
        "id": name,
        "title": f"Idea {name}",
        "statement": f"The statement of {name}.",
        "components": {"mechanism": mechanism, "prediction": prediction},
        "scores": {"composite": composite},
        **fields,
    }


def needs(start, end, strength="strong", **fields):
    ends = {"from_hypothesis_id": start, "to_hypothesis_id": end}
    return {**ends, "dependency_type": "methodological", "strength": strength, **fields}


def five():
    """Two that are alike, two others that are alike, and one on its own."""
    cold = {"source_domain": "zoology", "target_domain": "batteries"}
    fast = {"source_domain": "botany", "target_domain": "batteries"}
    return [
        hypothesis("h1", "Proteins bind ice", "Cells survive deep frost", 4.5, **cold),
        hypothesis("h2", "Sugars bind ice", "Cells survive thawing", 3.5, **cold),
        hypothesis("h3", "Branching channels carry ions", "Charge time halves", 4.0, **fast),
        hypothesis("h4", "Tapered channels carry ions", "Charge heat halves", 3.2, **fast),
        hypothesis("h5", "Auctions price demand", "Peaks flatten", 3.8),
    ]


async def integrate(hypotheses, *, settings=None, model=None, budget=None, **file):
    """Lexical unless told otherwise, so that no model is loaded."""
    async with connect() as client:
        return await client.integrate(
            {"question": QUESTION, "hypotheses": hypotheses, **file},
            settings={"similarity": "lexical", **(settings or {})},
            model=model,
            budget=budget,
        )
