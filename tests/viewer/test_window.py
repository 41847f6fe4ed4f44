"""The review window under Xvfb, with real key presses."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

import numpy as np
from PIL import ImageGrab
from harness import SLOWING, X264, ffmpeg, number_in, numbered_video, result, save, shots_of, shotseg, three_shots

# Left, top, right and bottom in a window of 1280x800.
PICTURE, BEFORE, AFTER = (294, 12, 1005, 521), (1017, 84, 1268, 290), (1017, 314, 1268, 520)
DOUBT_BEFORE, DOUBT_AFTER, CURVES = (294, 60, 777, 403), (783, 60, 1266, 403), (12, 637, 1268, 726)
RAMP = "-f lavfi -i aevalsrc=t/16:c=stereo:s=8000:d=14"  # each sample tells its time


def setUpModule():
    Path("leaks").write_text("leak:libdbus-1\n")  # SDL unloads it without shutting it down
    os.environ["LSAN_OPTIONS"] = f"suppressions={Path('leaks').absolute()}"
    reading, writing = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"],
        pass_fds=[writing],
        stderr=subprocess.DEVNULL,
    )
    os.close(writing)
    unittest.addModuleCleanup(lambda: (server.terminate(), server.wait()))
    with open(reading) as number:
        os.environ.update(
            DISPLAY=":" + number.readline().strip(),
            SDL_VIDEODRIVER="x11",
            SDL_FRAMEBUFFER_ACCELERATION="0",
            SDL_AUDIODRIVER="disk",
            SDL_DISKAUDIOFILE="heard.raw",
            TMPDIR=os.getcwd(),
        )


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout.strip()


def eventually(condition, what):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def on_screen(box):
    return np.asarray(ImageGrab.grab(box, xdisplay=os.environ["DISPLAY"]).convert("RGB"), int)


def count_of(colour, box):
    return (np.abs(on_screen(box) - colour).max(axis=2) < 30).sum()


def coloured_columns(strongest):
    pixels = on_screen(CURVES)
    return ((pixels.argmax(axis=2) == strongest) & (np.ptp(pixels, axis=2) > 30)).any(axis=0).sum()


def transitions(path="shots.json"):
    return [(t["type"], t["start_frame"], t["end_frame"]) for t in json.loads(Path(path).read_text())["transitions"]]


class Window(unittest.TestCase):
    def setUp(self):
        numbered_video("film.mkv", flags=f"{SLOWING} {X264} -g 40 -sc_threshold 0 -c:a pcm_f32le", inputs=RAMP)
        shots = result([30, ("dissolve", 60, 71), 110], 150)
        for transition, confidence in zip(shots["transitions"], (0.9, 0.7, 0.55)):
            transition["confidence"] = confidence
        shots["shots"][0]["note"] = "kept"
        save(shots)

    def open(self, *arguments, video="film.mkv"):
        self.viewer = subprocess.Popen(
            [os.environ["SHOTSEG"], "view", video, *arguments], stderr=subprocess.PIPE, text=True
        )
        self.addCleanup(self.viewer.kill)
        self.window = eventually(lambda: xdotool("search", "--name", "frame 0 - shotseg"), "the window")
        xdotool("windowfocus", "--sync", self.window)

    def frame(self):
        stated = re.search(r"frame (\d+)", xdotool("getwindowname", self.window))
        return stated and int(stated[1])  # the title is blank for a moment while it changes

    def press(self, keys, frame=None):
        xdotool("key", *keys.split())
        if frame is not None:
            eventually(
                lambda: self.frame() == frame == number_in(on_screen(PICTURE)[..., 1]), f"frame {frame} after {keys}"
            )

    def click(self, x, y, frame):
        xdotool("mousemove", x, y, "click", 1)
        eventually(lambda: self.frame() == frame, f"frame {frame} after a click")

    def hear(self, frame, seconds):
        """Plays from a frame, and waits for sound whose first sample tells that time."""
        self.press(f"g {' '.join(str(frame))} Return", frame)
        heard = Path("heard.raw")
        known = heard.stat().st_size // 4 if heard.exists() else 0

        def starts_there():
            times = 16 * (np.fromfile(heard, np.float32)[max(known - 1, 0) :] if heard.exists() else np.zeros(0))
            starts = times[np.abs(np.diff(times, prepend=0)) > 0.05]
            return ((starts > seconds - 0.05) & (starts < seconds + 2)).any()  # a busy machine drops the first part

        self.press("l")
        eventually(starts_there, f"sound that starts at {seconds} s")
        self.press("k")

    def closed(self, status=0):
        said = self.viewer.communicate(timeout=60)[1]
        self.assertEqual(self.viewer.returncode, status, said)
        self.assertNotIn("Sanitizer", said)
        return said

    def test_stepping_jumping_and_playing_show_the_right_frames(self):
        self.open("--shots", "shots.json")
        for keys, frame in [
            ("Right Right", 2),
            ("Down", 30),
            ("Left", 29),
            ("shift+Right", 39),
            ("End", 149),
            ("Up", 110),
            ("Left Left", 108),
            ("Home", 0),
            ("g 0 0 colon 0 0 colon 0 4 colon 1 0 Return", 70),  # frames last three times as long by then
            ("g 1 period 4 Return", 35),
            ("g 9 9 9 Return g 1 2 3 BackSpace Return", 12),
            ("g numbersign 3 Return", 65),
        ]:
            self.press(keys, frame)
        eventually(
            lambda: [number_in(on_screen(box)[..., 1]) for box in (BEFORE, AFTER)] == [59, 71], "the frames either side"
        )
        self.click(100, 210, 110)  # the fourth shot of the list
        self.press("plus plus plus Prior Prior Prior Prior Prior Prior Prior Prior Prior")
        self.click(12 + 1256 * 5 // 20 + 4, 680, 5)  # twenty frames, scrolled to the start
        self.press("0")
        self.click(12 + 1256 * 100 // 150 + 4, 680, 100)
        self.press("j j j j j j", 0)
        self.press("l l l l l l", 149)
        self.hear(120, 10.4)
        self.hear(60, 3.2)
        self.check_curves_and_overlays()
        before = Path("shots.json").read_text()
        self.press("q")
        self.closed()
        self.assertEqual(Path("shots.json").read_text(), before)

    def test_edits_are_saved_on_closing_and_feed_other_commands(self):
        self.open("--shots", "shots.json")
        self.press("End shift+Left a period period comma", 140)  # add and move
        self.press("Up Delete z y Up t t t t t t", 65)  # remove, undo, redo and retype
        self.press("shift+Left i shift+Right shift+Right o", 75)
        self.press("n Q u a y less space 1 Return c x Escape")
        self.press("a Up Up Return t z c o k")  # a cut inside the fade is refused
        self.press("Return q")
        self.closed()
        saved = json.loads(Path("shots.json").read_text())
        self.assertEqual(transitions(), [("cut", 30, 30), ("fade", 55, 76), ("cut", 140, 140)])
        self.assertEqual(
            (saved["edited"], saved["shots"][0]["note"], saved["transitions"][0]["confidence"]), (True, "kept", 1)
        )
        self.assertEqual((saved["shots"][2]["title"], saved["shots"][1]["note"]), ("Quay< 1", "ok"))
        self.assertNotIn("note", saved["shots"][2])
        self.assertEqual(shots_of(saved), [(0, 30), (30, 65), (65, 140), (140, 150)])
        self.assertAlmostEqual(saved["transitions"][2]["start_time"], (3 * 140 - 100) / 25)
        self.assertEqual(shotseg("export", "shots.json", "-f", "scenes").stdout, "0 29\n30 54\n76 139\n140 149\n")
        self.assertIn("holds corrections", shotseg("detect", "film.mkv", "-o", "shots.json", status=1).stderr)

    def test_logging_stars_stills_scenes_a_search_and_an_export(self):
        self.open("--shots", "shots.json")
        thumbnails = [(18, 43 + 50 * row, 98, 83 + 50 * row) for row in range(4)]
        eventually(lambda: [number_in(on_screen(box)[..., 1]) for box in thumbnails] == [12, 42, 83, 122], "thumbnails")
        self.press("Down f Right p", 31)
        eventually(lambda: number_in(on_screen(thumbnails[1])[..., 1]) == 31, "the chosen still")
        self.press("Down b shift+n D o c k Return n a y Home Q u Right Right Left Delete y Return", 65)
        self.press("Home shift+Down", 65)
        self.press("slash k e p t Return", 0)
        self.press("slash ctrl+u q u a y Return", 65)
        self.press("Escape Down", 110)
        xdotool("mousemove", 270, 210, "click", 1)  # the fourth shot's star
        self.press("shift+x ctrl+BackSpace c s v Return")
        eventually(Path("shots-starred.csv").exists, "the export")
        self.assertEqual([line[:2] for line in Path("shots-starred.csv").read_text().splitlines()[-2:]], ["2,", "4,"])
        Path("shots.edl").write_text("mine")
        self.press("x Return Escape Left", 109)
        self.assertEqual(Path("shots.edl").read_text(), "mine")
        self.press("x Return Return q")
        self.closed()
        self.assertIn("Quay", Path("shots.edl").read_text())
        saved = json.loads(Path("shots.json").read_text())
        self.assertEqual([shot.get("starred") for shot in saved["shots"]], [None, True, None, True])
        self.assertEqual(saved["shots"][1]["still"], {"frame": 31})
        self.assertEqual([(s["first_shot"], s.get("title")) for s in saved["scenes"]], [(1, None), (3, "Dock")])

    def test_a_video_is_detected_behind_the_window(self):
        self.open(video=three_shots("three.mkv"))
        self.press("n A Return q")
        self.closed()
        self.assertEqual(transitions("three.json"), [("cut", 50, 50), ("cut", 100, 100)])
        self.assertEqual(json.loads(Path("three.json").read_text())["shots"][0]["title"], "A")

    def test_edits_outlive_a_kill_and_are_resumed(self):
        self.open("--shots", "shots.json", "-o", "film.json")
        self.press("Down Delete", 30)
        eventually(Path("film.json").exists, "the automatic save")
        self.viewer.kill()
        self.closed(-9)
        self.open()
        self.press("Right a", 1)
        self.viewer.terminate()
        self.assertIn("resuming", self.closed(143))
        self.assertEqual(transitions("film.json"), [("cut", 1, 1), ("dissolve", 60, 71), ("cut", 110, 110)])

    def test_edits_that_cannot_be_saved_are_put_elsewhere(self):
        Path("gone").mkdir()
        self.open("--shots", "shots.json", "-o", "gone/film.json")
        shutil.rmtree("gone")
        self.press("Delete q")
        self.assertEqual(len(transitions(re.search("are in (.*) instead", self.closed(1))[1])), 2)

    def check_curves_and_overlays(self):
        for strongest in range(3):  # the score is yellow, LBM green and CBM blue
            eventually(lambda: coloured_columns(strongest) > 200, "a curve")
        self.press("Home Down", 30)
        self.assertEqual(count_of((0x30, 0xFF, 0x90), PICTURE), 0)
        self.press("e r h")
        eventually(lambda: count_of((0x30, 0xFF, 0x90), PICTURE) > 100, "edges")
        eventually(lambda: count_of((0x20, 0x22, 0x27), (310, 40, 445, 175)) > 10000, "the table")
        eventually(lambda: count_of((0xEC, 0xEE, 0xF1), (469, 40, 604, 175)) > 100, "the histogram")

    def test_the_queue_is_settled_with_one_key_each(self):
        parts = ";".join(f"{name}=s=160x90:d=1[{name}]" for name in ("testsrc", "smptebars"))
        ffmpeg(f"-filter_complex {parts};[testsrc][smptebars]concat {X264} two.mkv")
        shots = result([10, 40], 50)
        shots["transitions"][0]["confidence"], shots["transitions"][1]["confidence"] = 0.7, 0.6
        save(shots)
        self.open("--shots", "shots.json", video="two.mkv")
        eventually(lambda: count_of((0xFF, 0xA9, 0x4D), (630, 553, 650, 558)) > 2, "the near miss in the overview")
        for keys, frame in [("u", 25), ("Return", 40), ("Delete", 10), ("z", 40), ("Delete", 10), ("Return", 10)]:
            self.press(keys)
            eventually(lambda: self.frame() == frame, f"frame {frame} after {keys}")
            if frame == 25:
                eventually(lambda: np.abs(on_screen(DOUBT_BEFORE) - on_screen(DOUBT_AFTER)).mean() > 30, "two sides")
        self.press("q")
        self.closed()
        saved = json.loads(Path("shots.json").read_text())
        self.assertEqual(transitions(), [("cut", 10, 10), ("cut", 25, 25)])
        self.assertEqual([span["start_frame"] for span in saved["dismissed"]], [40])

    def test_escape_leaves_the_queue_and_prompts_but_never_closes_the_window(self):
        self.open("--shots", "shots.json")
        self.press("u Escape Escape n Escape Escape Home Right", 1)
        self.assertIsNone(self.viewer.poll())
        self.press("q")
        self.closed()

    def test_discarding_puts_back_the_file_that_was_opened(self):
        before = Path("shots.json").read_bytes()
        self.open("--shots", "shots.json")
        self.press("Delete s")
        eventually(lambda: len(transitions()) == 2, "the save")
        self.press("shift+q Escape Right a", 1)  # asking and declining loses nothing
        eventually(lambda: len(transitions()) == 3, "the automatic save")
        self.press("Right a shift+q Return")
        self.assertIn("closed without saving", self.closed())
        self.assertEqual(Path("shots.json").read_bytes(), before)

    def test_discarding_removes_a_file_that_this_window_made(self):
        self.open("--shots", "shots.json", "-o", "new.json")
        self.press("Delete s")
        eventually(Path("new.json").exists, "the save")
        self.press("shift+q Return")
        self.closed()
        self.assertFalse(Path("new.json").exists())

    def test_discarding_leaves_what_another_program_has_saved_since(self):
        self.open("--shots", "shots.json")
        self.press("Delete s")
        eventually(lambda: len(transitions()) == 2, "the save")
        self.press("Right", 1)  # by now the window has noted what it saved
        save(result([50], 150))
        self.press("shift+q Return")
        self.closed()
        self.assertEqual(transitions(), [("cut", 50, 50)])

    def test_no_display_is_a_clear_error(self):
        bare = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
        }
        self.assertIn("cannot open a window", shotseg("view", "film.mkv", "shots.json", status=1, env=bare).stderr)


if __name__ == "__main__":
    if not Path(os.environ["SHOTSEG"]).with_name("shotseg-view").exists():
        print("skipped: the viewer is not built")
        sys.exit(77)
    unittest.main()
