"""The exact solver for an SVM whose RBF kernel has too many features to write out."""
