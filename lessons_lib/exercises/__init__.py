"""The exercise checker, and one module of declarations for each lesson."""
