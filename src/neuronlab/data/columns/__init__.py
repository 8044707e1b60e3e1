"""From cells to inputs and targets: what each column is, and how it becomes numbers."""
