"""A package, so that the browser can be closed when its tests are over."""
