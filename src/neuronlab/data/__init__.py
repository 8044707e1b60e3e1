"""Examples to learn from: arrays, tables in files, and the built-in data sets."""
