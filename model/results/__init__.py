"""Result objects: what a page shows and its JSON twin returns."""
