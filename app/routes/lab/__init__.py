"""The lab's pages with their JSON twins, one module for each view."""
