"""From the bytes of a file to its cells. Nothing here knows what will be learned."""
