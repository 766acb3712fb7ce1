"""Characters of the Symbol font, which files store under the codes of other characters."""

SYMBOL_FONT = dict(zip("-±£³´»¹°®<>=+abcdgklmpsD", "−±≤≥×≈≠°→<>=+αβχδγκλμπσΔ", strict=True))
