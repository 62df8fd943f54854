"""Making rebels, their abilities, and how they grow."""
