"""Measuring the product, and fitting the parts of it that learn from data."""
