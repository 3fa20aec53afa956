"""Lessons: scenes with a few sentences each, and tasks that are checked against the fit."""
