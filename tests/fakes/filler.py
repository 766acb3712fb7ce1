"""Fill any reply schema with plausible values, quoting real text from the prompt.

The values mean nothing. They exercise the product, and are never a measure of accuracy.
"""

import hashlib
import html
import random
import re


def tagged(prompt, tag=r"\w+"):
    found = re.finditer(rf"<({tag})((?: \w+=\"[^\"]*\")*)>\n(.*?)\n</\1>", prompt, flags=re.DOTALL)
    return [
        ({k: html.unescape(v) for k, v in re.findall(r'(\w+)="([^"]*)"', m[2])}, m[3])
        for m in found
    ]


def fill(schema, prompt):
    """The same prompt gives the same reply, and another prompt gives other words."""
    return _Filler(prompt).value(schema, "", 0)


class _Filler:
    def __init__(self, prompt):
        self.random = random.Random(hashlib.sha256(prompt.encode()).digest())
        self.words = re.findall(r"[A-Za-z]{5,}", prompt) or ["nothing"]
        self.blocks = tagged(prompt) or [({}, prompt)]
        self.sources = tagged(prompt, "source") or self.blocks
        self.prompt = prompt

    def value(self, schema, name, place):
        if "const" in schema:
            return schema["const"]
        if "enum" in schema:
            values = schema["enum"]
            return values[len(values) * 3 // 4] if isinstance(values[0], int) else values[0]
        if "anyOf" in schema:
            return self.value(schema["anyOf"][0], name, place)
        kind = schema.get("type")
        if kind == "object":
            return {k: self.value(v, k, place) for k, v in schema["properties"].items()}
        if kind == "array":
            count = min(max(2, schema.get("minItems", 0)), schema.get("maxItems", 99))
            return [self.value(schema["items"], name, index) for index in range(count)]
        if kind == "string":
            return self.string(name, place)
        return {"integer": place + 1, "number": 0.9, "boolean": False}.get(kind)

    def string(self, name, place):
        attributes, text = self.sources[place % len(self.sources)]
        if re.search(r"(^|_)ids?$|^source$", name):
            if "source" not in name:
                named = tagged(self.prompt, "hypothesis" if "hypothes" in name else r"\w+")
                named = [block for block in named if "id" in block[0]] or self.sources
                attributes = named[place % len(named)][0]
            return attributes.get("id", "unknown")
        if "quote" in name:
            sentences = re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n", text)
            sentences = [s.strip() for s in sentences if len(s.split()) >= 5] or [text]
            return sentences[-1 - place // len(self.sources) % len(sentences)]
        short = re.search(r"title|name|domain|topic|concept|method|keyword|field", name)
        words = " ".join(self.random.choices(self.words, k=2 if short else 14)).lower()
        return words if short else f"{words.capitalize()}."
