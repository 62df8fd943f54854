"""Posting public rolls, recaps and "your turn" to a chat channel, in Discord's format."""
