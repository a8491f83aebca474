"""A site of plain files, made from the app's own pages."""
