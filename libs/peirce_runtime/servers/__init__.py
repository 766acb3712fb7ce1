"""Real NATS and MongoDB servers on this machine, with no Docker and no root."""
