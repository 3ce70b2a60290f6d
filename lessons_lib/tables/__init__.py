"""From a CSV file to the x and y of a fit. pandas is imported only when a file is read."""
