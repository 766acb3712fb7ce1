"""How services are woken: in this process, or over NATS JetStream."""
