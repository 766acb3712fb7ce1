"""The local engine: embeddings, NLI and a stance judge on the CPU. Start at `requests`."""
