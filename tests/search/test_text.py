"""--describe text: subtitle files as people save them, tracks, and closed captions."""

import random
import shutil
import subprocess
import unittest
from pathlib import Path

from cases import FolderTest, load, printed_json
from harness import ffmpeg, result, save, shotseg, three_shots

SRT = """1
00:00:00,200 --> 00:00:02,080
The <i>café</i> opens
at dawn

2
00:00:03,000 --> 00:00:05,000
{\\an8}Fish & chips <laughs>

3
00:00:05,200 --> 00:00:05,800
1984
"""
TEXTS = ["The café opens at dawn", "Fish & chips <laughs>", "Fish & chips <laughs>\n1984"]
VTT = """WEBVTT - made by hand

STYLE
::cue { color: red }

NOTE a remark

opening
00:00.200 --> 00:02.080 align:start
<v Ann>The <c.loud>café</c> <00:00:01.000>opens</v>
at dawn

NOTE
another

second cue
00:03.000 --> 00:05.000
Fish &amp; chips &lt;laughs&gt;

00:00:05.200 --> 00:00:05.800
1984
"""
FILM = Path("film.mp4").absolute()


def setUpModule():
    three_shots(FILM, size="96x54")


def texts(value):
    return [shot["text"] for shot in value["shots"]]


def described(video="film.mp4", *more, cuts=(50, 100)):
    shots = save(result(cuts, 150, width=96, height=54))
    return printed_json("export", video, "--shots", shots, "--describe", "text", "--format", "json", *more)


class Files(FolderTest):
    def setUp(self):
        super().setUp()
        shutil.copy(FILM, "film.mp4")

    def test_a_detection_gives_each_shot_its_lines(self):
        Path("film.srt").write_text(SRT)
        self.assertEqual(texts(printed_json("detect", "film.mp4", "--describe", "text", "-f", "json")), TEXTS)

    def test_files_as_people_save_them(self):
        for name, content in {
            "WebVTT": VTT.encode(),
            "Notepad": SRT.replace("\n", "\r\n").encode("utf-8-sig"),
            "UTF-16": SRT.replace("\n", "\r\n").encode("utf-16"),
            "old Mac": SRT.replace("\n", "\r").encode(),
            "no empty lines": SRT.replace("\n\n", "\n").encode(),
            "double spaced": SRT.replace("\n", " \n\n").encode(),
            "typed times": SRT.replace("00:00:", "0:").replace(",000", "").replace(",", ".").replace(" --> ", "–>").encode(),
            "padded, in colour": SRT.replace("opens", "\x1b[32mopens\x1b[0m\0\0").encode(),
            "joined files": SRT.replace("\n2\n", "\n\ufeff1\n").encode(),
        }.items():
            with self.subTest(name):
                Path("film.srt").write_bytes(content)
                value = described()
                self.assertEqual((texts(value), value["warnings"]), (TEXTS, []))

    def test_an_old_encoding_is_read_and_named(self):
        Path("film.srt").write_text(SRT, encoding="cp1252")
        value = described()
        self.assertEqual(texts(value), TEXTS)
        self.assertIn("film.srt is not Unicode, and was read as windows-1252", value["warnings"][0])
        Path("film.srt").write_text(SRT.replace("café", "кафе"), encoding="cp1251")
        value = described("film.mp4", "--subtitle-encoding", "windows-1251")
        self.assertEqual((texts(value)[0], value["warnings"]), ("The кафе opens at dawn", []))
        self.assert_says("takes an encoding", "detect", "film.mp4", "--subtitle-encoding", "nonsense", status=2)

    def test_only_the_videos_own_files_count(self):
        own = ["film.SRT", "film.en.srt", "film.mp4.srt", "film.pt-BR.forced.vtt"]
        for name in [*own, "film2.srt", "film.2.srt", "film.two.srt", "film.two.en.srt", "film.avi.srt"]:
            Path(name).write_text(f"00:00:00,000 --> 00:00:01,000\n{name}\n")
        Path("film.two.mkv").touch()
        shotseg("export", save(result([50, 100], 150)), "-o", "film.vtt")
        self.assertEqual(texts(described()), ["\n".join(own), "", ""])

    def test_what_cannot_be_used_draws_a_warning(self):
        for content, warning in [
            ("A transcript without times.", "film.srt has no cue"),
            (SRT.replace("00:00:03,000", "00:00:0x,000"), "make no sense, first in line 7"),
            (SRT.replace("00:00:0", "10:00:0"), "no cue of film.srt falls within the video"),
        ]:
            Path("film.srt").write_text(content)
            value = described()
            self.assertIn(warning, value["warnings"][0])
            self.assertEqual(texts(value)[1], "")

    def test_a_broadcasters_file_goes_by_timecode(self):
        ffmpeg("-i film.mp4 -c copy -timecode 10:00:00:00 tape.mov")
        Path("tape.srt").write_text(SRT.replace("00:00:0", "10:00:0"))
        self.assertEqual(texts(described("tape.mov")), TEXTS)

    def test_rolling_captions_give_each_line_once(self):
        Path("film.vtt").write_text(
            "WEBVTT\n\n00:00.000 --> 00:00.990\n \none<00:00:00.500><c> two</c>\n\n00:00.990 --> 00:01.000\none two\n \n\n"
            "00:01.000 --> 00:01.900\none two\nthree<00:00:01.500><c> four</c>\n"
        )
        self.assertEqual(texts(described()), ["one two\nthree four", "", ""])

    def test_a_cue_goes_to_the_shots_that_it_overlaps(self):
        chance = random.Random(4)
        cuts = sorted(chance.sample(range(1, 150), 20))
        cues = [(start, start + chance.randrange(10, 1500)) for start in chance.sample(range(1, 4400, 2), 60)]
        Path("film.srt").write_text(
            "".join(f"0:{a / 1000:.3f} --> 0:{b / 1000:.3f}\ncue {i}\n\n" for i, (a, b) in enumerate(cues))
        )
        for shot in described(cuts=cuts)["shots"]:
            start, end = 40 * shot["start_frame"], 40 * shot["end_frame"]
            wanted = [f"cue {i}" for i, (a, b) in enumerate(cues)
                      if min(b, end) - max(a, start) >= min(250, (b - a) / 2, (end - start) / 2)]  # fmt: skip
            self.assertEqual(shot["text"].splitlines(), wanted)

    def test_a_transcript_that_arrives_later_is_taken_up(self):
        arguments = ("batch", "film.mp4", "-o", "results", "--describe", "text")
        shotseg(*arguments)
        self.assertEqual(texts(load("results/film.mp4.json")), ["", "", ""])
        Path("film.srt").write_text(SRT)
        self.assertEqual(texts(printed_json("export", "results/film.mp4.json", "--describe", "text", "-f", "json")), TEXTS)
        shotseg(*arguments)
        self.assertEqual(texts(load("results/film.mp4.json")), TEXTS)


def with_parity(byte):
    return byte | (0x80 if bin(byte).count("1") % 2 == 0 else 0)


def caption_pairs(events):
    """CEA-608 has two bytes for each frame. An event is a frame, and commands or text that are sent from there on."""
    pairs = {}
    for frame, *parts in events:
        for part in parts:
            data = part if isinstance(part, bytes) else (part + "\0" * (len(part) % 2)).encode()
            for at in range(0, len(data), 2):
                pairs[frame] = data[at : at + 2]
                frame += 1
    return [bytes(map(with_parity, pairs.get(frame, b"\0\0"))) for frame in range(150)]


def captioned(path, events):
    """Puts the captions into MPEG-2 as ATSC's user data, before each picture's first slice."""
    head, *pictures = ffmpeg(f"-i {FILM} -c:v mpeg2video -bf 0 -f mpeg2video -").split(b"\0\0\1\1")
    marks = [b"\0\0\1\xb2GA94\x03\x41\xff\xfc" + pair + b"\xff\0\0\1\1" for pair in caption_pairs(events)]
    stream = head + b"".join(mark + picture for mark, picture in zip(marks, pictures, strict=True))
    ffmpeg(f"-f mpegvideo -i - -c:v libx264 -preset veryfast -a53cc 1 {path}", stream)
    return path


class InTheFile(FolderTest):
    def test_tracks(self):
        Path("cues.srt").write_text(SRT.replace(" <laughs>", ""))
        for name, flags in [("a.mp4", "-c:s mov_text"), ("b.mkv", "-c:s srt -output_ts_offset 7"), ("c.mkv", "-c:s ass")]:
            with self.subTest(name):
                ffmpeg(f"-i {FILM} -i cues.srt -c:v copy {flags} {name}")
                self.assertEqual(texts(described(name)), [text.replace(" <laughs>", "") for text in TEXTS])

    def test_a_copy_of_a_track_adds_nothing(self):
        Path("a.srt").write_text(SRT.replace(" <laughs>", ""))
        ffmpeg(f"-i {FILM} -i a.srt -c copy a.mkv")
        self.assertEqual(texts(described("a.mkv")), [text.replace(" <laughs>", "") for text in TEXTS])

    def test_closed_captions(self):
        load_next, show, erase, roll_up, new_line, last_row = (
            bytes([0x14, code]) for code in (0x20, 0x2F, 0x2C, 0x25, 0x2D, 0x60)
        )
        events = [
            (0, load_next, last_row, "GOOD EVENING", show),
            (30, load_next, last_row, "THE NEWS"),
            (45, erase),
            (55, show),
            (90, erase),
            (102, roll_up, new_line, last_row, "RAIN TOMORROW", new_line, last_row, "AND THEN SUN"),
            (140, erase),
        ]
        wanted = [["GOOD", "EVENING"], ["THE", "NEWS"], ["RAIN", "TOMORROW", "AND", "THEN", "SUN"]]
        for name in ("a.mp4", "a.ts"):
            self.assertEqual([text.split() for text in texts(described(captioned(name, events)))], wanted)

    def test_a_pipe_is_refused(self):
        ffmpeg(f"-i {FILM} -c copy a.ts")
        with subprocess.Popen(["cat", "a.ts"], stdout=subprocess.PIPE) as cat:
            self.assert_says("cannot be a pipe", "detect", "-", "--describe", "text", status=2, stdin=cat.stdout)


unittest.main()
