"""What a ruleset is written with: commands, events, turns, forms, offers and narration."""
