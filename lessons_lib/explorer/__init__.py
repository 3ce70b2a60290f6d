"""A figure, a draw function and some controls become a live picture. No maths in here."""
