"""Pools of dice, and the rolls that rebels make with them."""
