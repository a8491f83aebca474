"""From documents to sentences to a corpus, with its tags and label sets."""
