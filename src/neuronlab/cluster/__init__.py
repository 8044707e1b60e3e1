"""Training on a Dask cluster. The rows stay on the workers, and only weights travel."""
