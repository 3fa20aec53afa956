"""The files and cells that the random user has to hand, sound and damaged, all in one folder."""

import shutil

from marginviz.data.bundled import bundled
from marginviz.gui.controllers.autosave import recovery_folder
from marginviz.io.recovery import AutosaveSlot
from marginviz.io.scene_file import save_scene
from tests.gui.user import built_in

CELLS = [
    "x\ty\tclass\n0\t0\ta\n1\t2\tb\n2\t3\tb\n-1\t0.5\ta\n",
    "<b>x</b>\t=1+1\tclass\n0\t0\t<i>a\n1\t2\tb&c\n2\t3\tb&c\n",
    "1;2,5;0\n2;3,5;1\n4;1,5;1\n0;0,5;0\n",
    "x,y,c\n1e9,1,a\n1e9,1,b\n1000000001,1,b\n",
    "not a table",
    "",
]
SENTENCES = [
    "good A warm film.\ngood Clever and warm.\nbad A dull film.\nbad Never clever.",
    "yes same words\nno same words",
    "one label only",
    "",
]
_WRITTEN = {
    "marks.csv": "id,hours,sleep,passed\n1,1.5,7,no\n2,,6,no\n3,3.5,7,yes\n4,4.5,8,yes\n5,1,5,no\n",
    "one column.csv": "x,class\n1,a\n2,a\n3,b\n4,b\n",
    "to predict.csv": "id,x₁,x₂,petal width,sepal width\n007,1,2,5,3\n=A1,,0,6,\n9,a,1,7,3\n",
    "poem.txt": "Once upon a time\n",
    "cut.marginviz": '{"format": "marginviz", "vers',
    "cut.toml": "title = ",
    "texts/opinions.tsv": "good\tA warm film.\ngood\tClever.\nbad\tA dull film.\nbad\tSlow.\n",
    "classes/good/1.txt": "A warm and clever film.",
    "classes/good/2.txt": "Never dull.",
    "classes/bad/1.txt": "A dull film.",
    "classes/bad/2.txt": "Never clever.",
}


class Files:
    def __init__(self, folder, dice):
        self.folder, self._dice = folder, dice
        (folder / "written").mkdir(parents=True)
        for name, text in _WRITTEN.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        shutil.copy(bundled("datasets/penguins.csv"), folder)
        shutil.copy(bundled("assets/lessons/09-slack.toml"), folder)
        save_scene(built_in("moons", 40, kernel="rbf"), folder / "moons.marginviz")

    def existing(self, suffixes=()):
        """Mostly of the kind that is asked for. What was saved or exported comes back too."""
        found = sorted(path for path in self.folder.rglob("*") if path.is_file())
        fitting = [path for path in found if path.suffix in suffixes]
        return self._dice.pick(fitting if fitting and self._dice.chance(0.85) else found)

    def subfolder(self):
        return self.folder / self._dice.pick(["texts", "classes", "written"])

    def new(self):
        """There are few names, so that files are replaced too."""
        return self.folder / "written" / self._dice.pick(["one", "two", "three.v2"])

    def leave_unsaved_work(self):
        """As a process that died would."""
        slot = AutosaveSlot(recovery_folder())
        slot.save(built_in("xor", 20))
        slot.abandon()
