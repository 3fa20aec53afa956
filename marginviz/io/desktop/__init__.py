"""The launcher, the icon and the scenes' file type, with a module for each system.

Each has `add(program)` and `remove()`, which return the places that they changed.
"""
