"""What the analyst asks of the local engine. Importing these loads no model."""
