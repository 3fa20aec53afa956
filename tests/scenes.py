from marginviz.learn.dataset import Dataset
from marginviz.scene.scene import scene_of_dataset


def scene_of_arrays(X, y, classes, axes, model):
    return scene_of_dataset(Dataset.of_signs(X, y, class_names=classes), axes, model)
