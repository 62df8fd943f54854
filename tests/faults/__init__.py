"""The fault run: play through failures, then check that nothing was lost. See docs/faults.md."""
