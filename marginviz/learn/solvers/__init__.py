"""The ways to minimise an objective."""
