"""What the page asks of the server. Each answer is a function of a `Visit`."""
