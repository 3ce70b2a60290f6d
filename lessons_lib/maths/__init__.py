"""The formulas of the course in numpy, one to a function. Input checks live in `checks`."""
