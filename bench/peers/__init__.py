"""The systems that Rollbook is measured against."""
