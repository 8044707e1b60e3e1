"""The course: its lessons, and the experiments that they load. `docs/lessons.md` describes both."""
