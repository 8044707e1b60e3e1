"""What every face calls: `train`, and the `Run` it returns."""
