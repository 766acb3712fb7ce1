"""A result in a few words."""

from dataclasses import dataclass

import htpy as h


@dataclass(frozen=True)
class Headline:
    """`tone` names a colour of the style sheet. `figure` is drawn beside the words."""

    title: str
    text: str
    tone: str = "accent"
    note: str = ""
    figure: h.Node = None

    def drawn(self, change: str = "") -> h.Element:
        return h.div(class_=["card", "headline", self.tone], id="headline")[
            h.div[
                h.p(".outcome")[self.title],
                h.p[self.text],
                self.note and h.p(".muted.small")[self.note],
                change and h.p(".small.change")[h.b["Changed "], change],
            ],
            self.figure,
        ]
