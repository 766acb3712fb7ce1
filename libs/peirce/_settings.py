"""Checks the settings that a user chose, and fills in the rest."""

import difflib
from collections.abc import Mapping

from pydantic import ValidationError

from peirce_contracts.errors import UsageError
from peirce_contracts.jobs import OWNERS, job_named
from peirce_contracts.settings.base import Value
from peirce_models.choice import choose_model, has_price
from peirce_runtime.installed import guests


def resolve_settings(job: str, chosen: Mapping[str, Value]) -> dict[str, Value]:
    """Every setting of the job, with its value. Text is read as the type that the setting has."""
    groups = job_named(job).settings
    names = [name for group in groups for name in group.model_fields]
    if any(name.startswith("model.") for name in chosen):
        outside = (stage for guest in guests().admitted.values() for stage in guest.by_name)
        names += [f"model.{stage}" for stage in (*OWNERS, *outside)]
    for name in chosen:
        if name not in names:
            close = difflib.get_close_matches(name, names, 1)
            hint = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(names)}."
            raise UsageError(f"{job} has no setting named {name!r}. {hint}")
    models = {
        name: choose_model(None if chosen.get(name) is None else str(chosen[name]))
        for name in ["model", *(name for name in chosen if name.startswith("model."))]
    }
    values: dict[str, Value] = {}
    for group in groups:
        try:
            values |= group.model_validate({**chosen, **models}).model_dump(mode="json")
        except ValidationError as error:
            problem = error.errors()[0]
            which = f"{problem['loc'][0]}={problem['input']}" if problem["loc"] else "The settings"
            raise UsageError(f"{which} can't be used: {problem['msg']}.") from None
    for model in models.values() if values["budget"] is not None else ():
        if not has_price(model):
            raise UsageError(
                f"The price of {model} is unknown, so a budget can't be kept. Give its price in "
                "PEIRCE_PRICES, or leave the budget out."
            )
    return values | models
