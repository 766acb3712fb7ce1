"""Seeded inputs for the rules of format 1, as plain data that any release can be given."""

import hashlib
import json
import random

TITLES = (
    "Green tea lowers blood pressure in older adults",
    "GREEN TEA LOWERS BLOOD PRESSURE IN OLDER ADULTS.",
    "Green tea and blood pressure in older adults: five years on",
    "Retraction: Green tea lowers blood pressure in older adults",
    "Correction to: 10.5555/a",
    "Expression of concern: Coffee raises the heart rate of young athletes",
    "Coffee raises the heart rate of young athletes",
    "Editorial",
    "",
)
DOCUMENT = {
    "title": TITLES,
    "doi": (None, None, "10.5555/a", "10.5555/b"),
    "pmid": (None, None, None, "11"),
    "year": (None, 2019, 2020),
    "authors": ((), ("Ngata, R.",), ("Olsen, K.",)),
    "extent": ("title", "abstract", "full"),
    "abstract": ("", "It fell.", "It fell a long way, and stayed down."),
    "pages": ((), (), ((0, 1),)),
    "registrations": ((), (), (), ("NCT00000001",)),
    "attachments": ((), (), ("C:\\papers\\1.pdf",)),
    "publication_types": ((), (), (), (), ("Published Erratum",)),
}
BALLOT = {
    "study": ("x", "y", "z"),
    "stance": ("supports", "supports", "refutes", "neutral", "unjudged"),
    "confidence": (0.3, 0.5, 0.9),
    "finding": ("as_stated", "opposite", "no_difference"),
    "comparator": ("placebo", "named", "active"),
    "design": ("trial", "trial", "review", "protocol", "other"),
    "source_type": (None, None, "review", "primary"),
    "notice": (False,) * 9 + (True,),
    "two_sided": (False,) * 5 + (True,),
    "quoted": (True,) * 5 + (False,),
    "corrected": (False,) * 3 + (True,),
}


def draws(choices):
    """500 lists of up to six sets of fields."""
    rng = random.Random(0)
    for _ in range(500):
        size = 1 + int(rng.random() * 6)
        yield [
            {name: values[int(rng.random() * len(values))] for name, values in choices.items()}
            for _ in range(size)
        ]


def digest(answers):
    return hashlib.sha256(json.dumps(answers, sort_keys=True).encode()).hexdigest()[:16]
