"""The local engine: embeddings and NLI on the CPU. Start at `requests`."""
