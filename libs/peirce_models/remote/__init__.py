"""The language-model engines. `peirce_models.ask` is the way in."""
