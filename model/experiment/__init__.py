"""What training leaves: a real run and its control, with their histories."""
