"""Charts, as the plain dictionaries that Plotly draws in a notebook, a report or the viewer."""
