"""Every view, declared once. The routes, the menu, lessons, the docs and the tests read this."""
