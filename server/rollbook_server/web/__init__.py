"""The server's face: HTTP routes, the live socket and the page."""
