"""The Qt objects that hold the scene, its fit and the selection, and signal their changes."""
