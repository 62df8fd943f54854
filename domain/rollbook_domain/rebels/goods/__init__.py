"""Gold, trappings, supply, and the works of magic and science."""
