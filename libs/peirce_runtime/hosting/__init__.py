"""Running services as processes of their own."""
