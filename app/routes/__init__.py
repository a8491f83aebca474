"""One module for each page, with its JSON twin. Routes parse, call and render."""
