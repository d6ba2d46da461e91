"""Whatever a login file holds, switching one variable off leaves every other as the real shell reads it."""

import random

import pytest
from support import LONG, SEED, faults

NAME = "OCL_ICD_VENDORS"
VALUES = ["1", '"a b"', "'x # y'", '"$HOME/é"', "$(echo z)", '"it\'s"', "''", f'"{NAME}=1"']
SH = [
    "export {a}={v}",
    "{a}={v}; export {a}",
    "  export {a}={v} # a note",
    "if true; then\n  export {a}={v}\nfi",
    "export {b}={w} {a}={v}",
    "export {a}={v} {b}={w}",
    "export {a}={v}; export {b}={w}",
    "true && export {a}={v}",
    "export {b}={w} \\\n  {a}={v}",
    "export {b}='one\nexport {a}=inside\nthree'\nexport {a}={v}",
    "export {b}=$(cat <<END\nexport {a}=inside\nEND\n)\nexport {a}={v}",
]
FISH = ["set -gx {a} {v}", "set -x {a} {v} # a note", "if true\n  set -gx {a} {v}\nend", "set -gx {a} {v}; set -gx {b} {w}"]
SHELLS = {"bash": (".profile", SH), "zsh": (".zshenv", SH), "fish": (".config/fish/config.fish", FISH)}


@pytest.mark.parametrize("shell", SHELLS)
def test_other_variables_keep_their_values(machine, shell):
    scene = faults.with_mock(machine)
    name, forms = SHELLS[shell]
    path = f"/home/tester/{name}"
    machine.sh(f"usermod -s /usr/bin/{shell} tester")
    dice = random.Random(f"{SEED} {shell}")
    values = [value for value in VALUES if shell != "fish" or "$(" not in value]

    def read():
        lines = machine.run(shell, "-lc", "env -0", user="tester", **{NAME: "unset"}).stdout.split("\0")
        return dict(line.split("=", 1) for line in lines if line)

    edited = 0
    for own in dice.sample(forms, len(forms)) * (4 if LONG else 1):
        lines = [
            dice.choice(forms).format(a=f"A{i}", b=f"B{i}", v=dice.choice(values), w=dice.choice(values)) for i in range(4)
        ]
        lines.insert(dice.randrange(5), own.format(a=NAME, b="C", v="/opt/none", w=dice.choice(values)))
        text = "\n".join(lines) + dice.choice(["\n", ""])
        machine.write(path, text)
        machine.sh("chown -R tester: /home/tester")
        before = read()
        assert before[NAME] == "/opt/none", text

        fixed = machine.setup("fix --yes --json", **{NAME: "/opt/none"})
        edited += fixed.json["changed"]
        assert read() == before | ({NAME: "unset"} if fixed.json["changed"] else {}), (text, fixed)
        assert fixed.json["changed"] or name in fixed.says("variable-hides-devices"), text
        assert machine.setup("undo --yes").code == 0 and machine.path(path).read_text() == text
        scene.forget()
    assert edited >= len(forms) - 1
