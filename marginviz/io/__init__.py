"""Scenes on disk, and what is exported from them. See docs/scenes.md and docs/exports.md.

recovery → scene_file → packing, unpacking → schema
                      → atomic
documents → csv_export, script: from a fit to text
"""
