"""Fits put into words: status sentences, diagnostics, formulas, arithmetic and suggested fixes."""
