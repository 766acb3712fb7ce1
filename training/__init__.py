"""Scripts that make the files in peirce_models/local/data. They need training/requirements.txt."""
