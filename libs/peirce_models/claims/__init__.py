"""What can be read from the words of an English claim with no model. Every function is pure."""
