import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import grundy

A, B = 1, 2


def moves(n):
    return [n - take for take in (A, 6 // B) if take <= n]


def untimed(rows):
    return [{**row, "seconds": None} for row in rows]


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_function_is_swept_over_its_constants():
    rows = grundy.sweep(moves, inputs=[9], A=range(1, 3), B=[0, 2])
    assert [(row["set"]["A"], row["status"]) for row in rows] == [(1, "error"), (1, "ok"), (2, "error"), (2, "ok")]
    assert rows[3]["grundy"] == grundy.Game(moves, A=2).solve(9).grundy


@pytest.mark.parametrize(
    "start",
    [lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))],
    ids=["threads", "processes"],
)
def test_any_executor_gives_the_same_rows(start):
    with start() as executor:
        rows = grundy.sweep(moves, to=200, A=range(1, 9), executor=executor)
    assert untimed(rows) == untimed(grundy.sweep(moves, to=200, A=range(1, 9)))


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv"])
def test_it_goes_on_from_the_command_lines_file(tmp_path, name):
    path = tmp_path / name
    subprocess.run([sys.executable, "-m", "grundy", "sweep", "0.?7", "--to", "2000", "-o", path], check=True)
    path.write_bytes(path.read_bytes()[:-200])
    rows = grundy.sweep("0.?7", to=2000, output=path)
    assert [row["game"] for row in rows] == [f"0.{digit}7" for digit in range(8)]
    assert (rows[0]["period"], rows[7]["period"]) == (34, 12)
    assert grundy.sweep("0.?7", to=2000, output=path) == rows
    before = path.read_bytes()
    with pytest.raises(ValueError, match="not a results file of this sweep"):
        grundy.sweep("0.?7", to=3000, output=path)
    assert path.read_bytes() == before


def test_a_games_own_conventions_are_part_of_the_question(tmp_path):
    path = tmp_path / "rows.jsonl"
    assert grundy.sweep(grundy.Game("kayles"), inputs=[1], output=path)[0]["outcome"] == "N"
    with pytest.raises(ValueError, match="not `solve 1 --misere`"):
        grundy.sweep(grundy.Game("kayles", misere=True), inputs=[1], output=path)


@pytest.mark.filterwarnings("ignore::grundy.SlowRulesWarning")
def test_rules_that_cpython_runs_are_told_apart(tmp_path):
    path = tmp_path / "rows.jsonl"
    first, again, other = (eval(f"lambda n: range(n // {share})") for share in (2, 2, 3))
    assert grundy.sweep(first, inputs=[12], output=path) == grundy.sweep(again, inputs=[12], output=path)
    with pytest.raises(ValueError, match="other rules"):
        grundy.sweep(other, inputs=[12], output=path)


def test_ctrl_c_stops_the_games_that_are_running():
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        grundy.sweep("K = 1\ndef moves(n):\n    while K:\n        pass\n", inputs=[1], K=range(1, 9))


def test_dask_starts_a_local_cluster():
    assert untimed(grundy.sweep("0.?", to=500, executor="dask")) == untimed(grundy.sweep("0.?", to=500))


def test_a_killed_worker_loses_and_repeats_no_row(tmp_path):
    path = tmp_path / "rows.jsonl"
    # Each game runs until its time is out, so both workers are busy when one is killed.
    rules = "K = 0\ndef moves(n):\n    while K % 2:\n        pass\n    return range(n)\n"
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client, ThreadPoolExecutor(1) as background:
        victim = min(client.run(os.getpid).values())
        arguments = {"inputs": [3], "K": range(60), "time": 0.1, "output": path}
        running = background.submit(grundy.sweep, rules, executor=cluster.scheduler_address, **arguments)
        while not running.done() and not (path.exists() and path.read_text().count("\n") >= 5):
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        assert not running.done()
        rows = running.result()
    assert sorted(row["set"]["K"] for row in read(path)) == list(range(60))
    # A busy machine may leave even an easy game no time.
    assert {row["grundy"] for row in rows[::2] if row["status"] != "limit"} == {3}
    assert all(row["status"] == "limit" for row in rows[1::2])


@pytest.mark.parametrize(
    "arguments", [{"ask": "dance"}, {"ask": "solve"}, {"executor": 5}, {"A": []}, {"Z": [1]}, {"time": 0}, {"typo": 1}]
)
def test_wrong_arguments_are_refused(arguments):
    with pytest.raises((TypeError, ValueError)):
        grundy.sweep(moves, **arguments)
