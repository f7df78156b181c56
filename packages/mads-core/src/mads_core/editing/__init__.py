"""Correcting a run in its own report: a person's edits, the pages that show them, and the run that they make.

Whoever serves the pages passes each request on to an `EditedRun`, and renders a `View` of it.
"""
