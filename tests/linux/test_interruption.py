"""The front end and the helper are killed, and their writes fail, at every boundary. Nothing may be lost."""

import pytest
from support import scenes
from support.interruption import FIX, FOR_GOOD, UNDO, Campaign

SCENES = [scenes.registrations, scenes.archive, scenes.both_scopes]
COMMANDS = pytest.mark.parametrize("command", [FIX, UNDO], ids=["fix", "undo"])
# A killed program leaves the same behind whether or not it got to these.
STATES = r"\w+ (?!fchown|fchmod|fsync|unlink \S+-new$)"
AROUND_CHANGES = r"\w+ (?!.*/journal)(rename|unlink (?!\S+-new$)|chmod|fsync|write /|mkdir /(?!var|home/\w+/\.local))"
SPACE = r"\w+ (mkdir|symlink|write /)"
WRITES = r"\w+ (mkdir|symlink|openat|rename|chmod|rmdir|unlink (?!\S+-new$))"
RANDOM_RUNS = 10


@COMMANDS
@pytest.mark.parametrize("scene", SCENES)
def test_killed_at_each_boundary_and_undone(machine, scene, command):
    campaign = Campaign(scene(machine), command)
    campaign.kill_at(STATES)
    print(campaign.runs)


@pytest.mark.parametrize("scene", SCENES)
def test_killed_around_each_change_and_finished(machine, scene):
    campaign = Campaign(scene(machine), FIX)
    campaign.kill_at(AROUND_CHANGES, finish=True)
    print(campaign.runs)


@COMMANDS
@pytest.mark.parametrize("scene", SCENES)
def test_disk_is_full_for_one_write(machine, scene, command):
    campaign = Campaign(scene(machine), command)
    campaign.fail_at(SPACE, "ENOSPC", 1)
    print(campaign.runs)


@COMMANDS
@pytest.mark.parametrize("scene", SCENES)
def test_disk_turns_read_only_at_each_write(machine, scene, command):
    campaign = Campaign(scene(machine), command)
    campaign.fail_at(WRITES, "EROFS", FOR_GOOD)
    print(campaign.runs)


@pytest.mark.parametrize("victim", ["front", "helper"])
@pytest.mark.parametrize("scene", SCENES)
def test_killed_at_random_moments(machine, scene, victim):
    campaign = Campaign(scene(machine), FIX)
    campaign.kill_at_random(victim, RANDOM_RUNS, 300_000)
    assert campaign.runs == RANDOM_RUNS
