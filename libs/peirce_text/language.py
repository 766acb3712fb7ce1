"""Whether text is English, the only language that the local models read.

Stored runs are read with this module, so its answers must never change.
"""

import re

from peirce_text.words import COMMONEST, listed

# Function words of other languages in the Latin script that are neither English nor units.
_FOREIGN = listed(
    """der die das und den dem des ein eine einer einen mit von zu zur zum bei nicht ist sind wurde
    wurden auf für im nach sich als auch durch le la les une du et est sont dans avec pour chez sur
    pas que qui au aux été ont el los las una del con por para en es fue fueron se entre más de y um
    uma não com em foi foram da dos na ao il gli della delle dei nel nella che di sono è non het een
    van bij niet werd zijn voor och att är för av på inte som og ikke til ve bir ile için bu olarak
    nie się jest oraz przez że dan yang dengan untuk pada dari tidak ja että oli és az egy nem și în
    cu și của và là không"""
)
_NAMES = re.compile(
    r"(?<=\s)[A-Z]\w*|\b(?:[A-Z]{2,}s?|et al|de novo|de la(?= [A-Z])|[Vv]an der)\b|\bnon-|-\w+"
)
_ENGLISH = COMMONEST - listed("a as an in no do was i on or per s is")  # Others have these too.
_WORD = re.compile(r"[^\W_]+")


def is_english(text: str) -> bool:
    """Text with no sign either way, such as a table row, counts as English."""
    letters = [letter for letter in text if letter.isalpha()]
    if sum(ord(letter) > 0x24F for letter in letters) > max(3, 0.25 * len(letters)):
        return False
    found = _WORD.findall(text.lower())
    foreign = sum(word in _FOREIGN for word in _WORD.findall(_NAMES.sub(" ", text).lower()))
    english = sum(word in _ENGLISH for word in found)
    return foreign < 2 or foreign <= english or foreign < 0.1 * len(found)
