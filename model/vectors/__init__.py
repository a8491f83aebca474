"""What can be done with words that have a vector each, however they got it."""
