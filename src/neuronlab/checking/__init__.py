"""Checking a table of steps computed by hand, and drawing exercises to compute."""
