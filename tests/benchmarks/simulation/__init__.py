"""A simulated model, and the baseline against which mads is measured with it."""
