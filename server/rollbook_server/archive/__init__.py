"""Keeping data: exports, imports, forks and backups."""
