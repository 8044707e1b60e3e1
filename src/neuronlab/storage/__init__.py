"""What is written to disk: models, reports and exported tables."""
