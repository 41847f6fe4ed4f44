"""Whatever a source has is in its clips or named in a warning, and what can be kept is."""

import json
import os
import random
import re
import subprocess
import unittest
from pathlib import Path

import numpy as np
from clip_helpers import FAST, GROUPS, Split, film, ignoring_leaks_of_x265, pitches, tones
from harness import ffmpeg, numbered_video, numbers_in, probe, result, save, shotseg

HDR10 = "mastering-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):cll=987,321"


def tags_of(path):
    facts = probe(path, "stream_tags:format_tags")
    parts = [*facts["streams"], facts["format"]]
    return {key.lower(): value for part in parts for key, value in part.get("tags", {}).items()}


def seconds_of_sound(path):
    return len(ffmpeg(f"-i {path} -map 0:a:0 -ac 1 -ar 8000 -f u8 -")) / 8000


def corner_alphas(path):
    return list(ffmpeg(f"-i {path} -map 0:v -fps_mode passthrough -vf format=rgba,crop=1:1:0:0 -f rawvideo -")[3::4])


def cues_of(path):
    """Each as (start, end, lines), in milliseconds."""
    text = re.sub("<.*?>|\r", "", ffmpeg(f"-copyts -i {path} -map 0:s -f srt -").decode())
    found = re.findall(r"(?s)00:00:(\d\d),(\d+) --> 00:00:(\d\d),(\d+)\n(.*?)\n\n", text)
    return [(int(a + b), int(c + d), lines.split("\n")) for a, b, c, d, lines in found]


def with_sei(name, message):
    """The film, with the SEI message that `message` gives for a frame's number before each picture."""
    stream = ffmpeg(f"-i {numbered_video('plain.mp4', 30, FAST)} -c copy -f h264 -")
    units, number = [], 0
    for unit in stream.split(b"\0\0\1")[1:]:
        if unit[0] & 31 in (1, 5) and unit[1] & 0x80:
            kind, data = message(number)
            units += [bytes([6, kind, len(data)]) + data + b"\x80"] if data else []
            number += 1
        units.append(unit.rstrip(b"\0"))
    ffmpeg(f"-r 25 -f h264 -i - -c copy {name}", b"".join(b"\0\0\0\1" + unit for unit in units))
    return name


def captioned_film():
    """Frames from 3 on have one pair of caption bytes, which holds their number."""
    return with_sei("captioned.mp4", lambda n: (4, b"\xb5\0\x31GA94\3\x41\xff\xfc" + bytes([64 + n, 64, 255]) if n >= 3 else b""))


def caption_numbers(path):
    """In display order."""
    graph = f"movie={path}[out+subcc]"
    data = ffmpeg(["-f", "lavfi", "-i", graph, "-map", "0:s", "-c", "copy", "-f", "data", "-"])
    return [byte - 64 for byte in data[1::3]]


class Tags(unittest.TestCase):
    def test_the_date_moves_to_each_clips_start(self):
        for name, options in [("dated.mp4", ()), ("dated.mkv", ("--container", "mkv")), ("dated.mov", ("--copy",))]:
            ffmpeg(f"-i {numbered_video('long.mp4', 60, GROUPS)} -c copy -metadata creation_time=2020-12-31T23:59:59Z {name}")
            split = Split(name, *options, cuts=[50], frames=60)
            dates = [tags_of(path)["creation_time"][:19] for path in split.paths]
            self.assertEqual((dates, split.manifest["warnings"]), (["2020-12-31T23:59:59", "2021-01-01T00:00:01"], []))

    def test_a_location_is_left_out_unless_asked_for(self):
        for key in ("location", "com.apple.quicktime.location.ISO6709", "where"):
            ffmpeg(f"-i {film()} -c copy -movflags use_metadata_tags -metadata {key}=+48.8577+002.2950/ placed.mov")
            for options in ((), ("--copy", "--container", "mkv")):
                split = Split("placed.mov", *options)
                self.assertNotIn("48.85", json.dumps(tags_of(split.last)))
                self.assertIn("location of the recording", split.said)
                split = Split("placed.mov", *options, "--keep-location")
                self.assertIn("+48.8577+002.2950", tags_of(split.last)["location"])
                self.assertNotIn("location", split.said)

    def test_a_tag_that_nobody_knows_is_kept_or_named(self):
        ffmpeg(f"-i {film()} -c copy -metadata rights_holder=Archive -metadata:s:v lens=35mm -metadata genre=News odd.mkv")
        split = Split("odd.mkv")
        self.assertEqual(tags_of(split.last)["genre"], "News")
        self.assertEqual(split.manifest["warnings"], ['the clips lack the tags "lens", "rights_holder"; --container mkv keeps them'])
        split = Split("odd.mkv", "--container", "mkv")
        self.assertEqual((tags_of(split.last)["rights_holder"], tags_of(split.last)["lens"], split.manifest["warnings"]), ("Archive", "35mm", []))

    def test_plain_files_draw_no_warning(self):
        for name in ("a.mp4", "a.mov", "a.mkv", "a.ts", "a.flv", "a.avi"):
            ffmpeg(f"-i {film()} {tones(1)} {FAST} -c:a aac {name}")
            self.assertEqual(Split(name).manifest["warnings"], [], name)


class Pictures(unittest.TestCase):
    def test_transparency_that_starts_within_a_shot(self):
        fade = "format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='255*lt(N,20)'"
        ffmpeg(f"-i {film()} -vf \"scale=48:32,{fade}\" -c:v qtrle overlay.mov")
        for options in ((), ("--container", "mov"), ("--container", "mkv"), ("--encoder", "prores_ks", "--container", "mov")):
            split = Split("overlay.mov", *options)
            np.testing.assert_allclose(corner_alphas(split.last), [255] * 8 + [0] * 10, atol=1)
            self.assertNotIn("lack the video's transparency", split.said)
        self.assertIn("lack the video's transparency", Split("overlay.mov", "--encoder", "mpeg4").said)

    def test_an_opaque_alpha_plane_is_no_reason_to_leave_h264(self):
        ffmpeg(f"-i {film()} -pix_fmt yuva420p -c:v ffv1 opaque.mkv")
        split = Split("opaque.mkv")
        self.assertEqual((split.streams("video")[0]["codec_name"], split.manifest["warnings"]), ("h264", []))

    def test_webms_transparency_is_copied_or_named(self):
        ffmpeg(f"-i {film()} -vf scale=48:32,format=yuva420p,lutyuv=a=0 -c:v libvpx -auto-alt-ref 0 -deadline realtime clear.webm")
        self.assertIn("transparency (alpha); --copy --container mkv keeps it", Split("clear.webm").said)
        split = Split("clear.webm", "--copy", "--container", "mkv")
        self.assertEqual((ffmpeg(f"-c:v libvpx -i {split.last} -pix_fmt rgba -f rawvideo -")[3], split.manifest["warnings"]), (0, []))

    def test_captions_stay_with_their_frames(self):
        self.enterContext(ignoring_leaks_of_x265())
        for options in ((), ("--encoder", "libx265", "--preset", "ultrafast"), ("--encoder", "mpeg2video")):
            split = Split(captioned_film(), *options)
            self.assertEqual([caption_numbers(path) for path in split.paths], [list(range(3, 12)), list(range(12, 30))])
            self.assertEqual((numbers_in(split.last), split.manifest["warnings"]), ([list(range(12, 30))], []))
        self.assertIn("closed captions", Split("captioned.mp4", "--encoder", "mpeg4").said)

    def test_data_in_the_frames_that_no_encoder_keeps_is_named(self):
        video = with_sei("camera.mp4", lambda n: (5, b"0123456789abcdefMDPM" if n == 20 else b""))
        self.assertIn("private data of its camera or encoder; --copy keeps it", Split(video).said)
        self.assertEqual(Split(video, "--copy").manifest["warnings"], [])

    def test_hdr10_levels_inside_h264(self):
        for name in ("hdr.mp4", "hdr.ts"):
            ffmpeg(f"-i {film()} -frames:v 4 {FAST} -pix_fmt yuv420p10le -color_trc smpte2084 -x264-params '{HDR10}' {name}")
            split = Split(name, cuts=[2], frames=4)
            told = json.dumps(probe(split.last, "stream_side_data"))
            for fact in ('"max_content": 987', '"red_x": "34000/50000"', '"max_luminance": "10000000/10000"'):
                self.assertIn(fact, told)
            self.assertIn(b"\x90\x04\x03\xdb\x01\x41", Path(split.last).read_bytes())  # the light level, as SEI
            self.assertEqual(split.manifest["warnings"], [])


class Tracks(unittest.TestCase):
    def test_overlapping_subtitles_are_shown_together(self):
        Path("two.srt").write_text("1\n00:00:00,200 --> 00:00:01,000\nSign\n\n2\n00:00:00,300 --> 00:00:00,800\nSpeech\n")
        ffmpeg(f"-i {film()} -i two.srt -c copy two.mkv")
        split = Split("two.mkv")
        self.assertEqual(
            [cues_of(path) for path in split.paths],
            [[(200, 300, ["Sign"]), (300, 480, ["Sign", "Speech"])], [(0, 320, ["Sign", "Speech"]), (320, 520, ["Sign"])]],
        )
        self.assertEqual(split.manifest["warnings"], [])

    def test_sound_after_the_last_frame(self):
        ffmpeg(f"-i {film()} -f lavfi -i sine=r=16000:d=4.7 -c:v copy -c:a aac screen.mp4")
        for options, start in [((), 0.48), (("--copy",), 0.4)]:
            split = Split("screen.mp4", *options)
            self.assertAlmostEqual(seconds_of_sound(split.last), 4.7 - start, delta=0.15)
            self.assertEqual(split.manifest["warnings"], [])
            limited = Split("screen.mp4", *options, "--max-length", "1s")
            self.assertLess(seconds_of_sound(limited.last), 1)
            self.assertIn("sound after the video's last frame", limited.said)
        self.assertLess(seconds_of_sound(Split("screen.mp4", frames=24).last), 0.6)  # a range ends where it was asked to

    def test_sound_before_the_first_frame_is_named(self):
        ffmpeg(f"-itsoffset 0.6 -i {film()} -f lavfi -i sine=r=16000:d=1.8 -c:v copy -c:a aac late.mkv")
        for options in ((), ("--copy",)):
            self.assertIn("sound before the video's first frame", Split("late.mkv", *options).said)

    def test_dv_sound_whose_rate_changes(self):
        for rates in ((48000, 32000), (32000, 48000), (48000, 44100)):
            parts = [f"-f lavfi -i color=s=720x576:d=0.4 -f lavfi -i sine=1000:r={rate}:d=1 -t 0.4 -pix_fmt yuv420p -ac 2 -f dv -" for rate in rates]
            Path("tape.dv").write_bytes(b"".join(ffmpeg(part) for part in parts))
            frames = Path("tape.dv").stat().st_size // 144000
            for options in (("--preset", "ultrafast"), ("--copy",))[: 2 if rates[1] == 32000 else 1]:
                split = Split("tape.dv", "--container", "mov", *options, cuts=[frames // 2], frames=frames)
                for path in split.paths:
                    samples = np.frombuffer(ffmpeg(f"-i {path} -map 0:a -ac 1 -ar 8000 -f f32le -"), "<f4")
                    self.assertEqual(np.abs(np.fft.rfft(samples[400:2800])).argmax() * 8000 / 2400, 1000)
                    self.assertGreater(np.abs(samples[80:2800]).reshape(-1, 16).max(axis=1).min(), 0.05)  # no gap


class Copies(unittest.TestCase):
    def test_sound_that_no_container_holds_is_decoded(self):
        ffmpeg(f"-i {film()} {tones(2)} -c:v copy -ar 48000 -c:a pcm_bluray camcorder.m2ts")
        samples = ffmpeg("-i camcorder.m2ts -f s16le -")
        for container in ("mov", "mkv"):
            split = Split("camcorder.m2ts", "--copy", "--container", container)
            start = split.clips[1]["start_frame"] * 1920 * 4
            self.assertTrue(ffmpeg(f"-i {split.last} -f s16le -") == samples[start:])
            self.assertEqual(split.manifest["warnings"], [])
        self.assertIn("becomes AAC", Split("camcorder.m2ts", "--copy").said)

    def test_leading_frames_at_the_start(self):
        x265 = "log-level=none:open-gop=0:radl=2:keyint=12:min-keyint=12:scenecut=0:bframes=3:b-adapt=0:repeat-headers=1"
        whole = numbered_video("whole.ts", 40, f"-pix_fmt yuv420p -c:v libx265 -preset ultrafast -x265-params {x265}")
        second = [i for i, packet in enumerate(probe(whole, "packet=flags")["packets"]) if "K" in packet["flags"]][1]
        ffmpeg(f"-i {whole} -c copy -bsf:v noise=drop=lt(n\\\\,{second}) leading.ts")
        for container in ("mp4", "mov", "mkv"):
            split = Split("leading.ts", "--copy", "--container", container, cuts=[1, 11, 15], frames=40 - second)
            held = [list(range(second + clip["start_frame"], second + clip["end_frame"])) for clip in split.clips]
            self.assertEqual((numbers_in(*split.paths), held[0][0], held[-1][-1]), (held, second, 39))
            self.assertEqual(float(probe(split.paths[0], "frame=pts_time")["frames"][0]["pts_time"]), 0)

    def test_sound_that_a_muxer_would_spoil_is_decoded(self):
        for codec, container in [("adpcm_ima_wav", "mov"), ("wmav2", "mov"), ("pcm_s16le", "mp4")]:
            ffmpeg(f"-i {film()} {tones(1)} -c:v mjpeg -c:a {codec} camera.avi")
            self.assertEqual(pitches(Split("camera.avi", "--copy", "--container", container)), [[1000]], codec)

    def test_a_refusal_advises_a_container_that_works(self):
        ffmpeg(f"-i {film()} -c:v prores master.mov")
        run = shotseg("split", "master.mov", "--shots", save(result([12], 30)), "-o", "refused", "--copy", status=1)
        advised = re.search(r"use --container (\w+)", run.stderr)[1]
        self.assertEqual(numbers_in(Split("master.mov", "--copy", "--container", advised).last), [list(range(12, 30))])


class RandomSources(unittest.TestCase):
    """A feature is how to make it, what ffprobe then says, and the word by which a warning names it."""

    PICTURES = [
        ("-pix_fmt yuv420p10le", r'"pix_fmt": "\w+p1[026]', "10 bits"),
        ("-pix_fmt yuv422p", r'"pix_fmt": "(yuv\w?4[24][24]p|rgb|gbr|bgr)', "4:2:2"),
        ("-pix_fmt yuv420p", r'"pix_fmt"', "picture"),
    ]
    FEATURES = [
        ("-vf setfield=tff -flags +ildct -top 1", r'"interlaced_frame": 1,\s+"top_field_first": 1', "interlacing"),
        ("-x264-params colorprim=bt2020:transfer=arib-std-b67:colormatrix=bt2020nc", "arib-std-b67", "transfer function"),
        ("-metadata creation_time=2001-02-03T04:05:06Z", "2001-02-03T04:05:06", "date"),
        ("-metadata timecode=01:00:00:00", "01:00:00:", "timecode"),
        ("-metadata artist=Someone", "Someone", '"artist"'),
        ("-metadata shelf=B12", "B12", '"shelf"'),
        ("-metadata:s:v stereo_mode=left_right", "side by side", "stereoscopic"),
        ("-map 1 -c:a aac -metadata:s:a language=fra", r'"language": "fr[ae]"', '"language"'),
        ("-map 2 -disposition:s forced", r'"forced": 1', '"forced"'),
        ("-map_chapters 3", "Opening", "chapters"),
        ("-attach cue.srt -metadata:s:t mimetype=text/plain", "text/plain", "attachments"),
    ]
    ROUTES = [(), ("--copy",), ("--encoder", "mpeg4"), ("--encoder", "mpeg2video"), ("--encoder", "mjpeg")]

    def test_each_feature_is_kept_or_named_and_never_both(self):
        Path("cue.srt").write_text("1\n00:00:00,000 --> 00:00:01,200\nWords\n")
        Path("chapters.txt").write_text(";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=12\ntitle=Opening\n")
        chance = random.Random(int(os.environ.get("SHOTSEG_SEED", 21)))
        for _ in range(8):
            features = [chance.choice(self.PICTURES), *chance.sample(self.FEATURES, 5)]
            flags = " ".join(flag for flag, _, _ in features)
            ffmpeg(f"-i {film()} {tones(1)} -i cue.srt -i chapters.txt -map 0 -map_chapters -1 -preset ultrafast {flags} rich.mkv")
            options = [*chance.choice(self.ROUTES), "--container", chance.choice(["mp4", "mov", "mkv"])]
            split = Split("rich.mkv", *options)
            shown = "-show_format -show_streams -show_chapters -show_frames -read_intervals %+#8 -of json"
            told = subprocess.check_output(["ffprobe", "-v", "error", *shown.split(), split.last], text=True)
            told += "side by side" * (b"vexu" in Path(split.last).read_bytes())  # older ffprobes cannot read that box
            losses = " ".join(warning for warning in split.manifest["warnings"] if warning.startswith("the clips"))
            for _, sign, word in features:
                with self.subTest(flags=flags, options=options, feature=word):
                    self.assertNotEqual(bool(re.search(sign, told)), word in losses)


if __name__ == "__main__":
    unittest.main()
