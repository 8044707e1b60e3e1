"""Tables larger than memory, and folders of them."""
