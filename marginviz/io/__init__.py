"""Scenes on disk, and what is exported from them. See docs/scenes.md and docs/exports.md.

recovery → scene_file → packing, unpacking → schema
                      → atomic
points_csv, script: from a picture to text
"""
