"""An experiment is data, a rule, settings and a seed. Here it is checked, then run.

Only `settings` is light to import: the command line builds its options from it.
"""
