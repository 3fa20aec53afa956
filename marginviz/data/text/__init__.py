"""Labelled texts, and their features. The rules are in docs/text.md.

builtin, download → files → labelling → corpus
terms → term_counts → dictionary
"""
