"""The deployed bus: NATS JetStream wakes services and feeds consumers."""
