"""The storyboard's page in headless Chromium."""
import base64
import re
import shutil
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support import ODD_NAME, numbered_video, result, save, shotseg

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
        shots = save(result([29, ("dissolve", 50, 61), ("wipe", 100, 111)], 150, "30000/1001"))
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

    def test_three_thousand_shots_load_only_what_is_in_sight(self):
        video = numbered_video("long.mp4", 3000)
        shotseg("storyboard", video, "--shots", save(result(range(1, 3000), 3000)), "-o", "long", "--size", 48)
        self.open("long")
        self.assertEqual(self.ask("shots.length"), 3000)
        self.assertLess(self.ask("[...document.images].filter(i => i.naturalWidth).length"), 200)
        self.find("#timeline").click()
        self.assertAlmostEqual(int(self.find("figure.current b").get_attribute("textContent")), 1500, delta=5)
        self.wait_for("document.querySelector('.current img').naturalWidth")
        self.assertTrue(0 <= self.ask("document.querySelector('.current').getBoundingClientRect().top") < 800)


if __name__ == "__main__":
    unittest.main()
