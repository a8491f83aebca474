"""From a request to a trained experiment."""
