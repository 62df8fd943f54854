"""Consequences, and the wounds, stress and Hearts that come of them."""
