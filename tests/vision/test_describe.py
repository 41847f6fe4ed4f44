"""--describe, --edges, find, and what they add to a storyboard."""

import json
import shutil
import unittest
from pathlib import Path

import cv2
import measure
import numpy as np
import scenes
from commands import CommandTest
from scenes import shotseg
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

ALL = "motion,faces,groups"


class Dialogue(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.frames = scenes.dialogue()
        scenes.write_video("film.mp4", cls.frames, "-pix_fmt yuv420p -crf 16 -preset veryfast")
        cls.shots = scenes.described("film.mp4", ALL, 20, 7)

    def test_groups_read_a_b_a_b(self):
        self.assertEqual([shot["group"] for shot in self.shots], [1, 2, 3, 2, 3, 4, 5])

    def test_monochrome_shots_of_one_texture_stay_apart(self):
        views = [cv2.cvtColor(scenes.camera_move(seed, 0, 0, 1, 1)[0], cv2.COLOR_BGR2GRAY) for seed in (1, 2, 3, 1)]
        scenes.write_video("gray.mkv", [cv2.cvtColor(view, cv2.COLOR_GRAY2BGR) for view in views])
        Path("gray.csv").write_text("Start Frame,End Frame\n1,1\n2,2\n3,3\n4,4\n")
        shotseg("storyboard", "gray.mkv", "--shots", "gray.csv", "--describe", "groups", "-o", "gray")
        self.assertEqual(
            [shot["group"] for shot in json.loads(Path("gray/shots.json").read_text())["shots"]], [1, 2, 3, 1]
        )

    def test_camera_moves_are_named_and_measured(self):
        cameras = [shot["camera"] for shot in self.shots]
        self.assertEqual([camera["move"] for camera in cameras], ["pan", *["static"] * 4, "zoom", "tilt"])
        np.testing.assert_allclose(
            [cameras[0]["pan"], cameras[5]["zoom"], cameras[6]["tilt"]], [0.25, 1.3, 0.3], atol=0.03
        )
        self.assertGreater(self.shots[0]["motion"]["amount"], 0.3)
        self.assertLess(self.shots[1]["motion"]["amount"], 0.1)

    def test_faces_are_where_opencv_finds_them_and_the_storyboard_shows_that_frame(self):
        self.assertEqual([len(shot["faces"]) for shot in self.shots], [0, 1, 1, 1, 1, 0, 0])
        for shot in self.shots[1:5]:
            face = shot["faces"][0]
            [theirs] = cv2.CascadeClassifier(measure.CASCADE).detectMultiScale(self.frames[face["frame"]])
            ours = np.array([face["x"], face["y"], face["width"], face["height"]]) * [320, 180, 320, 180]
            self.assertGreater(measure.overlap(ours, theirs), 0.8)
            self.assertIn(f'data-frame="{face["frame"]}"><i class="face"', Path("board/index.html").read_text())

    def test_the_page_filters(self):
        options = webdriver.ChromeOptions()
        for flag in (
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
        ):
            options.add_argument(flag)
        browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.addCleanup(browser.quit)
        browser.get(Path("board/index.html").absolute().as_uri())
        for menu, value, expected in [
            ("faces", "with", [2, 3, 4, 5]),
            ("group", "3", [3, 5]),
            ("camera", "pan", []),
            ("group", "", []),
            ("faces", "", [1]),
        ]:
            Select(browser.find_element(By.NAME, menu)).select_by_value(value)
            self.assertEqual(
                browser.execute_script("return shots.flatMap((s, i) => s.offsetHeight ? [i + 1] : [])"), expected
            )
        self.assertEqual(browser.find_element(By.CSS_SELECTOR, "#shot-1 .tags").text.split("\n"), ["A", "pan right"])

    def test_fields_of_a_saved_result_never_become_markup(self):
        result = json.loads(Path("board/shots.json").read_text())
        result["shots"][0].update(group="<u>", camera={"move": "<u>"}, faces=[{"frame": 10**15, "x": "<u>"}])
        Path("odd.json").write_text(json.dumps(result))
        shotseg("storyboard", "film.mp4", "--shots", "odd.json", "-o", "odd", "--size", 64)
        self.assertNotIn("<u>", Path("odd/index.html").read_text().split("<dialog")[0])

    def test_a_small_jpeg_with_black_bars_finds_its_shot(self):
        for frame in (1, 50, 110, 137):
            small = cv2.resize(self.frames[frame], (200, 112), interpolation=cv2.INTER_AREA)
            cv2.imwrite(f"{frame}.jpg", np.pad(small, ((24, 24), (0, 0), (0, 0))), [cv2.IMWRITE_JPEG_QUALITY, 60])
        answers = json.loads(
            shotseg("find", "1.jpg", "50.jpg", "110.jpg", "137.jpg", "board", "--top", 2, "-f", "json")
        )
        ranked = [[shot["shot"] for shot in answer["shots"]] for answer in answers["images"]]
        self.assertEqual([ranked[0][0], sorted(ranked[1]), ranked[2][0], ranked[3][0]], [1, [3, 5], 6, 7])

    def test_a_black_and_white_print_finds_its_shot_and_a_stranger_nothing(self):
        for frame in (10, 110, 130):
            gray = cv2.cvtColor(self.frames[frame], cv2.COLOR_BGR2GRAY)
            cv2.imwrite(f"print{frame}.jpg", scenes.to_bytes(255 * (gray / 255) ** 0.7))
        cv2.imwrite("stranger.jpg", scenes.town(77))
        pictures = ["print10.jpg", "print110.jpg", "print130.jpg", "stranger.jpg"]
        *prints, stranger = json.loads(shotseg("find", *pictures, "board", "-f", "json"))["images"]
        for answer, shot in zip(prints, (1, 6, 7)):
            self.assertTrue(answer["matched"])
            self.assertEqual([row["shot"] for row in answer["shots"] if row["matches"]], [shot])
            self.assertEqual(answer["shots"][0]["shot"], shot)
        self.assertEqual((stranger["matched"], len(stranger["shots"])), (False, 7))
        self.assertIn("Nothing matches", shotseg("find", "stranger.jpg", "board"))
        self.assertNotIn("Nothing matches", shotseg("find", "print10.jpg", "board"))

    def test_the_published_methods_describe_and_find_without_sketches(self):
        describing = ["--describe", ALL, "--describe-method", "paper"]
        shotseg("storyboard", "film.mp4", "--shots", "board/shots.json", *describing, "-o", "paper", "--size", 64)
        result = json.loads(Path("paper/shots.json").read_text())
        self.assertEqual(result["settings"]["describe-method"], "paper")
        self.assertEqual([shot["group"] for shot in result["shots"]], [1, 2, 3, 2, 3, 4, 5])
        self.assertEqual([len(shot["faces"]) for shot in result["shots"]], [0, 1, 1, 1, 1, 0, 0])
        self.assertNotIn("sketch", result["shots"][0]["signature"]["views"][0])
        for folder, method in [("paper", "paper"), ("paper", "default"), ("board", "paper")]:
            asked = shotseg("find", "film.mp4", "--frame", 110, folder, "--method", method, "-f", "json")
            [answer] = json.loads(asked)["images"]
            self.assertEqual((answer["matched"], answer["shots"][0]["shot"]), (True, 6))

    def test_find_says_what_it_leaves_out(self):
        Path("results/deep").mkdir(parents=True)
        whole = json.loads(Path("board/shots.json").read_text())
        Path("results/plain.json").write_text(json.dumps(whole).replace('"signature"', '"other"'))
        self.says(1, "results: its results were made without --describe groups", "find", "film.mp4", "results")
        shutil.copy("board/shots.json", "results/deep/film.mp4.json")
        Path("results/cut.json").write_text(json.dumps(whole)[:500])
        table = self.says(0, "cut.json", "find", "film.mp4", "--frame", 110, "results", "--top", 1)
        self.assertRegex(table, r"\n +0\.\d+ +6 +00:00:04.000 +1[01]\d +film.mp4\n$")
        self.says(1, "nowhere: No such file", "find", "film.mp4", "nowhere")

    def test_detect_describes_its_own_shots_with_any_edges(self):
        for edges in measure.METHODS:
            result = json.loads(
                shotseg("detect", "film.mp4", "--edges", edges, "--stats", f"{edges}.csv", "-f", "json")
            )
            self.assertEqual(result["settings"]["edges"], edges)
            self.assertNotIn("camera", result["shots"][0])
        self.assertEqual(len({Path(f"{edges}.csv").read_text() for edges in measure.METHODS}), 4)
        [shot] = json.loads(
            shotseg("detect", "film.mp4", "--start-frame", 100, "--end-frame", 120, "--describe", ALL, "-f", "json")
        )["shots"]
        self.assertEqual((shot["camera"], shot["signature"]), (self.shots[5]["camera"], self.shots[5]["signature"]))

    def test_wrong_usage_is_refused_before_any_work(self):
        board = ["storyboard", "film.mp4", "-o", "none"]
        self.says(2, "not 'cats'", *board, "--describe", "motion,cats")
        self.says(2, "--cascade needs --describe faces", *board, "--cascade", "a.xml")
        self.says(2, "--describe-method needs --describe", *board, "--describe-method", "paper")
        self.says(1, "film.mp4: not an OpenCV cascade", *board, "--describe", "faces", "--cascade", "film.mp4")


class Surrounds(CommandTest):
    def test_a_surround_neither_joins_set_ups_nor_hides_a_shot(self):
        frames = [np.full((360, 320, 3), 235, np.uint8) for _ in range(4)]
        for frame, seed in zip(frames, (11, 14, 11, 17)):
            frame[150:270] = cv2.resize(scenes.town(seed), (320, 120)) // 4 * 3
        scenes.write_video("framed.mkv", [frame for frame in frames for _ in range(30)])
        shotseg("detect", "framed.mkv", "--describe", "groups", "--sensitivity", 0.9, "-o", "framed.json")
        shots = json.loads(Path("framed.json").read_text())["shots"]
        self.assertEqual([shot["group"] for shot in shots], [1, 2, 1, 3])
        cv2.imwrite("whole.png", frames[1])
        cv2.imwrite("inner.png", frames[1][150:270])
        answers = json.loads(shotseg("find", "whole.png", "inner.png", "framed.json", "-f", "json"))
        self.assertEqual([answer["shots"][0]["shot"] for answer in answers["images"]], [2, 2])


class RightOrSilent(CommandTest):
    """Each case also runs the published method, which shows that it is a hard one."""

    def both(self, frames, what, length):
        scenes.write_video("hard.mkv", frames)
        return [scenes.described("hard.mkv", what, length, len(frames) // length, m) for m in ("default", "paper")]

    def test_faces_that_lean_or_are_dark_are_found(self):
        face = scenes.with_face(scenes.town(11), 110, 78, 36)
        leaning = cv2.warpAffine(face, cv2.getRotationMatrix2D((110, 78), 30, 1), (320, 180))
        ours, published = self.both([leaning] * 3 + [face // 8] * 3, "faces", 3)
        self.assertEqual([len(shot["faces"]) for shot in published], [0, 0])
        self.assertEqual([len(shot["faces"]) for shot in ours], [1, 1])
        for box in (ours[0]["faces"][0], ours[1]["faces"][0]):
            middle = [320 * (box["x"] + box["width"] / 2), 180 * (box["y"] + box["height"] / 2)]
            np.testing.assert_allclose(middle, [110, 82], atol=8)

    def test_a_camera_that_is_mostly_lost_is_unknown(self):
        frames = scenes.camera_move(3, 0.1, 0, 1, 10) + [np.full((180, 320, 3), 128, np.uint8)] * 20
        self.assertEqual([shot["camera"]["move"] for [shot] in self.both(frames, "motion", 30)], ["unknown", "pan"])

    def test_noisy_colour_bars_are_static(self):
        random = np.random.default_rng(1)
        bars = np.repeat([235, 170, 140, 110, 85, 60, 35, 16], 40)[None, :, None] + np.zeros((240, 1, 3))
        frames = [scenes.to_bytes(bars + random.normal(0, 10, (240, 320, 1))) for _ in range(40)]
        self.assertEqual([shot["camera"]["move"] for [shot] in self.both(frames, "motion", 40)], ["static", "tilt"])

    def test_snow_has_no_camera_move(self):
        random = np.random.default_rng(1)
        specks = [cv2.resize(random.normal(128, 40, (60, 80)), (320, 240)) for _ in range(24)]
        frames = [cv2.cvtColor(scenes.to_bytes(gray), cv2.COLOR_GRAY2BGR) for gray in specks]
        [ours], [published] = self.both(frames, "motion", 24)
        self.assertEqual(ours["camera"]["move"], "unknown")
        self.assertIn(published["camera"]["move"], ("pan", "tilt", "zoom"))

    def test_a_set_up_is_known_again_after_reframing(self):
        wide = scenes.with_face(scenes.town(11, 360), 150, 78, 36)
        ours, published = self.both([wide[:, :320], scenes.town(14), wide[:, 30:350]], "groups", 1)
        self.assertEqual([[shot["group"] for shot in shots] for shots in (ours, published)], [[1, 2, 1], [1, 2, 3]])


class OddVideos(CommandTest):
    def test_tiny_thin_and_blank_videos_are_described_and_merged(self):
        random = np.random.default_rng(1)
        for count, height, width, levels in [
            (1, 2, 2, 255),
            (2, 2, 600, 255),
            (9, 600, 2, 255),
            (9, 1, 1, 255),
            (9, 36, 64, 0),
        ]:
            scenes.write_video("odd.mkv", list(scenes.to_bytes(levels * random.random((count, height, width, 3)))))
            [shot] = scenes.described("odd.mkv", ALL, count)
            self.assertEqual((shot["group"], shot["faces"]), (1, []))
            shotseg("storyboard", "odd.mkv", "--shots", "shots.csv", "--denoise", 5, "-o", "odd")
            self.assertIn("odd.mkv", shotseg("find", "odd.mkv", "board/shots.json"))
        self.assertEqual((shot["camera"]["move"], shot["motion"]), ("unknown", {"amount": 0, "regions": []}))


class Textures(CommandTest):
    def test_a_swatch_gets_its_label(self):
        random = np.random.default_rng(1)
        blurs = {"fine": (1, 1), "coarse": (2, 2), "grain & <knots>": (4, 0.6)}
        for label, (across, down) in blurs.items():
            Path("kinds", label).mkdir(parents=True)
            for path in (f"kinds/{label}/a.png", f"kinds/{label}/b.png", f"{label}.png"):
                blurred = cv2.GaussianBlur(random.normal(0, 1, (96, 96)), (0, 0), across, sigmaY=down)
                cv2.imwrite(path, scenes.to_bytes(128 + 35 * blurred / blurred.std()))
        Path("kinds/fine/notes.txt").write_text("no picture")
        answers = json.loads(
            self.says(0, "notes.txt", "find", *(f"{label}.png" for label in blurs), "kinds/", "-f", "json")
        )
        self.assertEqual([answer["labels"][0]["label"] for answer in answers["images"]], list(blurs))
        self.says(1, "holds neither results nor", "find", "fine.png", "kinds/fine")
        cv2.imwrite("tiny.png", np.zeros((8, 8), np.uint8))
        self.says(1, "tiny.png: a texture needs at least 16", "find", "tiny.png", "kinds")


if __name__ == "__main__":
    unittest.main()
