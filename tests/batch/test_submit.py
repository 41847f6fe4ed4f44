"""What slurm/submit asks of stand-ins for sbatch and scontrol. The stand-in for sbatch runs each task at once."""

import os
import subprocess
import unittest
from pathlib import Path

from cases import SOURCE, FolderTest

STAND_INS = {
    "scontrol": """
[ "$1" = --clusters=small ] && echo 'MaxArraySize            = 4' || echo 'MaxArraySize            = 1001'
""",
    "sbatch": r"""
asked=() indices=''
while [[ ${1:-} == -* ]]; do
    case $1 in --parsable | --output=* | --job-name=*) ;; --array=*) indices=${1#*=} ;& *) asked+=("$1") ;; esac
    shift
done
echo "${asked[*]}" >>asked
indices=${indices%\%*}
for range in ${indices//,/ }; do
    for index in $(seq "${range%-*}" "${range#*-}"); do SLURM_ARRAY_TASK_ID=$index bash "$@"; done
done
echo "$(wc -l <asked);small"
""",
    "shotseg": """
echo "$3" >>ran
""",
}


def asked():
    """The options of each call of sbatch."""
    return Path("asked").read_text().splitlines()


def shards_run():
    return Path("ran").read_text().split()


class Submit(FolderTest):
    def setUp(self):
        super().setUp()
        Path("bin").mkdir()
        for name, script in STAND_INS.items():
            Path("bin", name).write_text("#!/usr/bin/env bash" + script)
            Path("bin", name).chmod(0o755)

    def submit(self, words, status=0):
        """Returns the job numbers that it prints."""
        run = subprocess.run(
            [SOURCE / "packaging/slurm/submit", *words.split(), "--", "in"],
            env=os.environ | {"PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}", "SHOTSEG": "shotseg"},
            capture_output=True,
            text=True,
        )
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stdout.strip()

    def test_one_array_is_followed_by_the_report(self):
        self.assertEqual(self.submit("6 results --partition=gpu --mem=1G"), "1 2")
        self.assertEqual(asked(), ["--array=0-5 --partition=gpu --mem=1G", "--dependency=afterany:1 --partition=gpu"])

    def test_more_shards_than_an_array_may_hold_make_several_arrays(self):
        self.assertEqual(self.submit("10 results --clusters=large,small"), "1,2,3 4")
        self.assertEqual(shards_run(), [f"{index}/10" for index in range(10)])
        self.assertEqual(
            asked(),
            [
                "--array=0-3 --clusters=large,small",
                "--array=0-3 --clusters=small",
                "--array=0-1 --clusters=small",
                "--dependency=afterany:1:2:3 --clusters=small",
            ],
        )

    def test_chosen_shards_with_a_limit_wait_their_turn(self):
        self.submit("20 results -M small --array=0,2-3,13-19:2%2")
        self.assertEqual(shards_run(), [f"{index}/20" for index in (0, 2, 3, 13, 15, 17, 19)])
        self.assertEqual(asked()[1], "--array=1,3%2 --clusters=small --dependency=afterany:1")

    def test_a_wrong_array_is_not_submitted(self):
        for wrong in ("0-10", "x", "5-2"):
            with self.subTest(wrong):
                self.submit(f"10 results --array={wrong}", status=2)
                self.assertFalse(Path("asked").exists())


if __name__ == "__main__":
    unittest.main()
