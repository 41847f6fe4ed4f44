"""--crop, and blank stretches."""

import unittest

from cases import detected
from harness import ffmpeg, tagged_as_turned, three_shots

BOTH_CUTS = [("cut", 50), ("cut", 100)]


def setUpModule():
    three_shots("a.mp4", flags="")


def transitions(*arguments):
    return [(found["type"], found["start_frame"]) for found in detected(*arguments)["transitions"]]


class Crop(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        ffmpeg("-i a.mp4 -f lavfi -i testsrc2=s=320x180:r=25:d=6 -filter_complex hstack pair.mp4")

    def test_only_the_half_with_cuts_gives_transitions(self):
        self.assertEqual(transitions("pair.mp4", "--crop", "320:180:0:0"), BOTH_CUTS)
        self.assertEqual(transitions("pair.mp4", "--crop", "320:180:320:0"), [])

    def test_a_crop_is_of_the_picture_as_a_player_turns_it(self):
        tagged_as_turned("pair.mp4", "turned.mp4", 90)
        self.assertEqual(detected("turned.mp4")["video"]["rotation"], 270)
        self.assertEqual(transitions("turned.mp4", "--crop", "180:320:0:320"), BOTH_CUTS)
        self.assertEqual(transitions("turned.mp4", "--crop", "180:320:0:0"), [])


def fade_through(colour, frames):
    """Two shots with ramps of 12 frames either side of a blank. Returns the transitions' types and the shots' blanks."""
    graph = (
        f"[0]trim=end_frame=50,fade=out:38:12:c={colour},tpad=stop={frames}:color={colour}[a];"
        f"[0]trim=start_frame=50:end_frame=100,setpts=PTS-STARTPTS,fade=in:0:12:c={colour}[b];[a][b]concat"
    )
    ffmpeg(["-i", "a.mp4", "-filter_complex", graph, "blank.mp4"])
    result = detected("blank.mp4")
    return [found["type"] for found in result["transitions"]], [shot.get("blank") for shot in result["shots"]]


class Blanks(unittest.TestCase):
    def test_a_short_blank_is_part_of_one_fade(self):
        self.assertEqual(fade_through("black", 15), (["fade"], [None, None]))

    def test_a_long_blank_is_a_shot_between_two_fades(self):
        for colour in ("black", "white"):
            with self.subTest(colour):
                self.assertEqual(fade_through(colour, 60), (["fade", "fade"], [None, colour, None]))

    def test_fades_at_the_ends_of_the_video_are_no_transitions(self):
        for colour in ("black", "white"):
            for length in (6, 15, 35):
                with self.subTest(colour=colour, length=length):
                    fades = f"fade=in:0:{length}:c={colour},fade=out:{150 - length}:{length}:c={colour}"
                    ffmpeg(f"-i a.mp4 -vf {fades} ends.mp4")
                    self.assertEqual(transitions("ends.mp4"), BOTH_CUTS)


if __name__ == "__main__":
    unittest.main()
