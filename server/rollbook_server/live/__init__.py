"""Campaigns in memory: the commit loop, and what it pushes to whom."""
