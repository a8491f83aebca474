"""One module for each page, with its JSON version. Routes parse, call and render."""
