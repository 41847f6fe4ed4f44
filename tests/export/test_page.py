"""The storyboard's page and the archive's report in headless Chromium."""
import base64
import json
import re
import shutil
import unittest
from pathlib import Path
from urllib.request import urlopen

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from harness import ODD_NAME, number_in, numbered_video, probe, result, save, shotseg

TITLE = "</title><script>document.title = 'ran'</script> & \"more\""
NUMBER_ON_SCREEN = """
    const canvas = new OffscreenCanvas(12, 1).getContext("2d");
    canvas.drawImage(document.querySelector("video"), 0, 0, 12, 1);
    const row = canvas.getImageData(0, 0, 12, 1).data;
    return [...Array(12).keys()].reduce((sum, bit) => sum + ((row[4 * bit] > 125) << bit), 0);"""


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        shutil.copy(numbered_video("film.mp4", rate="30000/1001"), ODD_NAME)
        value = result([29, ("dissolve", 50, 61), ("wipe", 100, 111)], 150, "30000/1001")
        value["shots"][1].update(title=TITLE, note="{{heading}}", group=2, camera={"move": "pan"})
        shots = save(value)
        shotseg("storyboard", "--shots", shots, "-o", "board", "--title", TITLE, "--", ODD_NAME)
        options = webdriver.ChromeOptions()
        for flag in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--allow-file-access-from-files", "--disable-background-networking"):
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, folder="board", width=1200):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 500})
        self.browser.get(Path(folder, "index.html").absolute().as_uri())

    def ask(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def wait_for(self, expression):
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: self.ask(expression))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def test_it_needs_no_network_and_text_stays_text(self):
        self.open()
        self.assertEqual((self.browser.title, self.find("h1").text), (TITLE, TITLE))
        self.assertEqual(self.ask("[...document.querySelectorAll('main img')].map(i => i.naturalWidth)"), [192] * 4)
        self.assertIsNone(re.search("https?:", Path("board/index.html").read_text()))
        self.assertEqual(self.find(".scale ul").text.split("\n"), ["1 cut", "1 dissolve", "1 wipe"])
        self.assertEqual(self.find("#shot-2 .when").text, "00:00:00.968")
        self.assertEqual([self.find(f"#shot-2 .{part}").text for part in ("title", "note", "group")], [TITLE, "{{heading}}", "B"])
        Select(self.find("[name=camera]")).select_by_visible_text("pan (1)")
        self.assertEqual(self.ask("shots.map(shot => shot.hidden)"), [True, False, True, True])

    def test_a_proxy_plays_what_the_browser_cannot(self):
        tone = "-f lavfi -i sine=d=1.6"
        for video, flags in [("a.mov", "-c:v prores -c:a pcm_s24le"), ("a.mxf", "-c:v mpeg2video -q:v 3 -ar 48000")]:
            numbered_video(video, 40, f"{flags} -timecode 10:00:00:00", inputs=tone)
            shotseg("storyboard", video, "--shots", save(result([27], 40, start=5)), "-o", "proxied", "--proxy")
            streams = probe("proxied/proxy.mp4", "stream=codec_name")["streams"]
            self.assertEqual([stream["codec_name"] for stream in streams], ["h264", "aac"])
            Path(video).unlink()
            self.open("proxied")
            self.assertEqual(self.find("#shot-2 .when").text, "10:00:01:02")
            self.ask("document.querySelector('video').defaultPlaybackRate = 0")
            self.find("#shot-2 img").click()
            self.wait_for("video.readyState > 1 && !video.seeking && !video.paused")
            self.assertEqual(self.browser.execute_script(NUMBER_ON_SCREEN), 27)
        shotseg("storyboard", "proxied/proxy.mp4", "-o", "proxied", "--proxy", "--force", status=1)

    def names(self):
        return self.ask("[...table.tBodies[0].rows].map(row => row.cells[0].firstChild.data)")

    def test_the_report_shows_stills_and_text_stays_text(self):
        Path("in/sub").mkdir(parents=True)
        shutil.copy(numbered_video("short.mp4", 12), Path("in/sub", ODD_NAME))
        shotseg("batch", "in", "-o", "report", "--storyboard")
        numbered_video("in/<!--<script>.mov", 12, "-c:v mpeg4 -timecode 10:00:00:00")
        numbered_video("in/long.mkv", 40, "-c:v mpeg4 -q:v 2 -g 1", rate=1)
        Path("in/<b>.mp4").write_text("broken")
        shotseg("batch", "in", "-o", "report", status=4)
        shotseg("report", "report")
        self.open("report")
        self.assertEqual(self.names()[:3], ["<!--<script>.mov", "<b>.mp4", "long.mkv"])
        self.assertIn("failed <b>.mp4 not a video", self.find("#look").text)
        self.assertIn("10:00:00:00", self.find("#videos tbody tr").text)
        self.wait_for("[...document.images].every(image => image.complete)")
        self.assertEqual(self.ask("[...document.querySelectorAll('.strip')].map(s => s.querySelector('img')?.naturalWidth)"),
                         [1172, None, 1172, 192])
        strip = np.asarray(Image.open(urlopen(self.ask("document.images[1].src"))).convert("L"))
        self.assertEqual([number_in(strip[:, 196 * i :][:, :192]) for i in range(6)], [3, 9, 15, 21, 27, 33])
        self.find("#videos tbody tr:last-child .strip").click()
        self.assertEqual(self.find(".kicker").text.lower(), "storyboard")
        self.open("report", 360)
        self.assertEqual(self.ask("document.documentElement.scrollWidth"), 360)

    def test_the_report_searches_sorts_and_plots(self):
        Path("many").mkdir()
        for i in range(120):
            value = result([25 * n for n in range(1, i + 1)], 25 * i + 250)
            value["shots"][0]["note"] = "Harbour at dawn" if i == 77 else ""
            for transition in value["transitions"] if i == 9 else []:
                transition["confidence"] = 0.55
            Path(f"many/{i:03}.mp4.json").write_text(json.dumps(value))
        shotseg("report", "many", "--stills-time", 0)
        self.open("many")
        self.assertEqual(self.names(), [f"{i:03}.mp4" for i in range(50)])
        self.assertEqual(self.ask("[...document.querySelectorAll('#lengths div')].map(bar => parseInt(bar.title.replace(',', '')))"),
                         [0, 0, 0, 7140, 0, 0, 120, 0, 0, 0, 0])
        for _ in range(2):
            self.find("button[value=shots]").click()
        self.find("[name=next]").click()
        self.assertEqual((self.names()[0], self.find("output").text), ("069.mp4", "51–100 of 120"))
        Select(self.find("select")).select_by_visible_text("needs a look (1)")
        self.assertEqual(self.names(), ["009.mp4"])
        Select(self.find("select")).select_by_index(0)
        self.find("[name=search]").send_keys("DAWN harb")
        self.assertEqual(self.names(), ["077.mp4"])
        self.assertIn("the 78 shots", self.find("#plotted").text)

    def type(self, words):
        self.browser.execute_script("""const box = document.querySelector('[name=search]');
            box.value = arguments[0];
            box.dispatchEvent(new Event('input', {bubbles: true}));""", words)

    def hit_cards(self):
        """For each, the number of its shot, its time, and the frame that its still shows."""
        self.wait_for("[...document.querySelectorAll('.cards img')].every(image => image.complete)")
        cards = self.ask("[...document.querySelectorAll('.cards figure')].map(card => "
                         "[card.querySelector('.video + span').textContent, card.querySelector('.when').textContent, card.querySelector('img').src])")
        return [(shot, when, number_in(np.asarray(Image.open(urlopen(still)).convert("L")))) for shot, when, still in cards]

    def test_the_pages_find_what_the_command_finds(self):
        numbered_video("words.mov", 60, "-c:v mpeg4 -q:v 2 -timecode 23:59:59:00")
        Path("words").mkdir()
        value = result([10, 20, 30, 40, 50], 60, path=str(Path("words.mov").absolute()), timecode="23:59:59:00")
        fields = [{"title": TITLE}, {"text": "Café Straße\nΟΔΟΣ 東京に"}, {"ocr": "REEL 27", "note": "cafe"}, {"blank": "black"},
                  {"camera": {"move": "pan", "pan": -1}, "text": "नमस्ते 🎬"}]
        for shot, more in zip(value["shots"], fields):
            shot.update(more)
        save(value, "words/a.json")
        shotseg("storyboard", "words/a.json", "-o", "words/a.storyboard")
        shotseg("report", "words")
        for words, count in [("CAFE", 2), ("strasse οδος", 1), ('"27 reel"', 0), ('"strasse οδος"', 1), ("東京", 1), ("京東", 0),
                             ("pan left", 1), ("black", 1), ("00:00:00:02", 1), ("<script>", 1), (".*", 0), ("नमस्ते 🎬", 1)]:
            wanted = [hit["shot"] for hit in json.loads(shotseg("search", words, "words", "-f", "json").stdout)["shots"]]
            self.assertEqual(len(wanted), count, words)
            self.open("words")
            self.type(words + " ")
            self.assertEqual([shot for shot, _, _ in self.hit_cards()], [f"shot {number}" for number in wanted], words)
            self.assertEqual(self.browser.title, "words")
            self.open("words/a.storyboard")
            self.type(words + " ")
            self.assertEqual(self.ask("shots.filter(shot => !shot.hidden).map(shot => shot.id)"), [f"shot-{n}" for n in wanted], words)
        self.open("words")
        self.type("ree")
        self.assertEqual(self.find(".cards mark").text, "REEL")
        self.find(".cards a").click()
        self.assertEqual(self.find("figure.current").get_attribute("id"), "shot-3")

    def test_a_hit_has_its_own_still_also_after_a_correction(self):
        numbered_video("own.mp4", 60)
        shotseg("batch", "own.mp4", "-o", "own", "--storyboard", "--describe", "groups")
        shotseg("find", "own.mp4", "--frame", 30, "own", "--top", 1, "-o", "own/like.html")
        self.browser.get(Path("own/like.html").absolute().as_uri())
        self.assertEqual((self.find("h1").text, len(self.hit_cards())), ("own.mp4", 1))
        value = result([7, 47], 60, **{key: json.loads(Path("own/own.mp4.json").read_text())["video"][key] for key in ("path", "fingerprint")})
        value["shots"][0]["title"] = value["shots"][2]["title"] = TITLE
        save(value, "own/own.mp4.json")
        shotseg("report", "own")
        shotseg("search", TITLE, "own", "-o", "own/hits.html")
        for page in ("index.html", "hits.html"):
            self.browser.get(Path("own", page).absolute().as_uri())
            if page == "index.html":
                self.type("more")
            first, last = self.hit_cards()
            self.assertEqual((first[:2], last[:2]), (("shot 1", "00:00:00.000"), ("shot 3", "00:00:01.880")))
            self.assertTrue(first[2] < 7 and 47 <= last[2] < 60, (first, last))
            self.assertEqual(self.find(".found").text, TITLE)
            self.assertRegex(self.find(".cards figure:last-child a").get_attribute("href"), r"/own.mp4#t=1.88")

    def test_a_click_plays_from_the_shots_first_frame(self):
        self.open()
        self.ask("document.querySelector('video').defaultPlaybackRate = 0")
        self.find("#shot-2 img").click()
        self.wait_for("video.readyState > 1 && !video.seeking && !video.paused")
        self.assertEqual(self.browser.execute_script(NUMBER_ON_SCREEN), 29)
        self.find("button[value='1']").click()
        self.wait_for("video.readyState > 1 && !video.seeking")
        self.assertEqual(self.browser.execute_script(NUMBER_ON_SCREEN), 55)

    def test_without_the_video_a_click_shows_the_still(self):
        shutil.copytree("board", "sent/on")
        self.open("sent/on")
        self.find("#shot-3 img").click()
        self.wait_for("video.hidden")
        self.assertTrue(self.find("dialog img").is_displayed())
        self.assertIn("Scene-003", self.find("dialog img").get_attribute("src"))

    def test_it_fits_a_phone(self):
        self.open(width=360)
        self.assertEqual(self.ask("document.documentElement.scrollWidth"), 360)

    def test_it_prints_every_still(self):
        self.open()
        printed = base64.b64decode(self.browser.execute_cdp_cmd("Page.printToPDF", {})["data"])
        self.assertEqual(len(re.findall(rb"/Subtype /Image\s+/Width 192\b", printed)), 4)

    def test_six_hundred_shots_load_only_what_is_in_sight(self):
        video = numbered_video("long.mp4", 600)
        shotseg("storyboard", video, "--shots", save(result(range(1, 600), 600)), "-o", "long", "--size", 48)
        self.open("long")
        self.assertEqual(self.ask("shots.length"), 600)
        self.assertLess(self.ask("[...document.images].filter(i => i.naturalWidth).length"), 200)
        self.find("#timeline").click()
        self.assertAlmostEqual(int(self.find("figure.current b").get_attribute("textContent")), 300, delta=5)
        self.wait_for("document.querySelector('.current img').naturalWidth")
        self.assertTrue(0 <= self.ask("document.querySelector('.current').getBoundingClientRect().top") < 800)


if __name__ == "__main__":
    unittest.main()
