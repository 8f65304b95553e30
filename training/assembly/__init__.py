"""Putting a fitted network together with all else that its model file holds."""
