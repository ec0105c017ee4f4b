"""The parts of run-tests.py, whose docstring says how to write a test."""
