"""The fuzzy graph method: trapezoids, a graph over their terms, and Mamdani rules. It needs only NumPy."""
