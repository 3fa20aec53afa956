"""A scene's file as dictionaries and lists, which a test can look into and alter."""

import json

from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes


def encode_scene(scene):
    return json.loads(scene_to_bytes(scene))


def decode_scene(value):
    return scene_from_bytes(json.dumps(value).encode())
