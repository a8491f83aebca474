"""Result objects: what a page shows and its JSON version returns."""
