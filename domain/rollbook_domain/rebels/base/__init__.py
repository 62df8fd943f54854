"""The cycle of play and what it turns around: the base, its helpers, raids and invasions."""
