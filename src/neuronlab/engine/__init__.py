"""The rules, their compiled loops and the epoch driver.

Start with `rules`, which reads like a course, then `neurons`, which applies a rule to each row.
"""
