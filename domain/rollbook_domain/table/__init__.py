"""What every game shares."""

from rollbook_domain.table import campaign, cast, chat, clocks, dice, seats, sessions

FEATURES = [module.FEATURE for module in (campaign, seats, cast, chat, dice, clocks, sessions)]
