"""Clips keep what the source has, or say what they dropped."""

import json
import os
import re
import struct
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from clip_helpers import FAST, GROUPS, Split, film, ignoring_leaks_of_x265, pitches, tones
from harness import ffmpeg, numbered_video, numbers_in, probe


def planes(path, height, width):
    data = np.frombuffer(ffmpeg(f"-i {path} -fps_mode passthrough -f rawvideo -"), np.uint8).reshape(-1, height * 3 // 2, width)
    return data[:, :height].astype(int), data[:, height : height * 5 // 4].reshape(-1, height // 2, width // 2).astype(int)


def joined(name, *parts):
    """H.264 pieces of 6 grey frames or as told, each with its own flags, one after another."""
    ffmpeg("-f lavfi -i color=0x303030:s=96x64 " + " ".join(f"{FAST} -frames:v 6 {flags} {i}.h264" for i, flags in enumerate(parts)))
    Path(name).write_bytes(b"".join(Path(f"{i}.h264").read_bytes() for i in range(len(parts))))
    return name


def field_pictures(frames):
    """H.264 with each field coded apart, as AVCHD has and x264 cannot make: raw macroblocks that show the frame's number."""

    def ue(*numbers):
        return "".join(f"{n + 1:b}".zfill(2 * (n + 1).bit_length() - 1) for n in numbers)

    def unit(header, bits):
        bits += "1" + "0" * (-(len(bits) + 1) % 8)
        return b"\0\0\0\1" + re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", bytes([header]) + int(bits, 2).to_bytes(len(bits) // 8, "big"))

    stream = b""
    for frame, bottom in np.ndindex(frames, 2):
        place, starts = frame % 10, frame % 10 == 0 and not bottom
        if starts:
            stream += unit(0x67, f"{77:08b}{30:016b}" + ue(0, 0, 0, 4, 2) + "0" + ue(11, 0) + "00100")
            stream += unit(0x68, ue(0, 0) + "00" + ue(0, 0, 0) + "000" + ue(0, 0, 0) + "000")
        bits = ue(0, 7, 0) + f"{place:04b}1{bottom}" + ue(frame) * starts + f"{2 * place + bottom:08b}" + "0" * (1 + starts) + ue(0)
        for bit in range(12):
            bits += ue(25)
            bits += "0" * (-len(bits) % 8) + f"{40 + 170 * (frame >> bit & 1):08b}" * 256 + "10000000" * 128
        stream += unit(0x65 if starts else 0x61, bits)
    return stream


class Sound(unittest.TestCase):
    def test_every_channel_is_heard_in_its_place(self):
        wanted = [1000 + 200 * channel for channel in range(11)]
        for channels, layout, codec, expected in [
            (3, "", "pcm_s16le", [wanted[:3]]),
            (11, "", "pcm_s16le", [wanted[i : i + 2] for i in range(0, 11, 2)]),
            (4, ":c=quad", "flac", [[1000, 1200, 0, 1400, 1600]]),
        ]:
            with self.subTest(channels):
                ffmpeg(f"-i {film()} {tones(channels, layout)} -c:v copy -c:a {codec} many.mkv")
                split = Split("many.mkv")
                self.assertEqual(pitches(split), expected)
                self.assertIn("uncompressed sound becomes AAC", split.said)

    def test_uncompressed_sound_keeps_every_sample(self):
        ffmpeg(f"-i {film()} {tones(10)} -c:v copy -c:a pcm_s24le pcm.mov")
        samples = ffmpeg("-i pcm.mov -f s24le -")
        for container in ("mov", "mkv"):
            split = Split("pcm.mov", "--container", container)
            self.assertEqual((split.streams("audio")[0]["codec_name"], split.manifest["warnings"]), ("pcm_s24le", []))
            self.assertTrue(ffmpeg(f"-i {split.last} -f s24le -") == samples[len(samples) * 12 // 30 :])

    def test_only_the_videos_own_programme_is_taken(self):
        ffmpeg(f"-i {film()} -f lavfi -i sine=440:r=16000:d=1.2 {tones(1)} -map 1 -map 0 -map 2 -c:v copy -c:a aac"
               " -program st=0 -program st=1:st=2 two.ts")
        for options in ((), ("--copy",)):
            self.assertEqual(pitches(Split("two.ts", *options)), [[1000]])

    def test_a_track_that_cannot_be_decoded_is_left_out(self):
        ffmpeg(f"-i {film()} {tones(1)} -map 0 -map 1 -map 1 -c:v copy -c:a:0 pcm_mulaw -c:a:1 aac two.mov")
        Path("two.mov").write_bytes(Path("two.mov").read_bytes().replace(b"ulaw", b"zzzz"))
        for options in ((), ("--copy",)):
            split = Split("two.mov", *options)
            self.assertEqual(pitches(split), [[1000]])
            self.assertIn("lack audio track 1", split.said)


class Beside(unittest.TestCase):
    def test_timecode_titles_and_subtitles(self):
        Path("a.srt").write_text("1\n00:00:00,200 --> 00:00:00,700\nAcross\n\n2\n00:00:00,800 --> 00:00:01,000\nLate\n")
        ffmpeg(f"-i {film()} {tones(1)} -i a.srt -c copy -c:a aac -metadata:s:a title=Commentary"
               " -metadata timecode=23:59:59:20 all.mkv")
        for options, timecode, start in [
            (("--container", "mkv"), "00:00:00:07", 480),
            ((), "00:00:00:07", 480),
            (("--container", "mov", "--copy"), "00:00:00:05", 400),
        ]:
            with self.subTest(options):
                split = Split("all.mkv", *options)
                facts = probe(split.last, "stream_tags:format_tags")
                tags = [(k.lower(), v) for part in (facts["format"], *facts["streams"]) for k, v in part.get("tags", {}).items()]
                self.assertIn(("timecode", timecode), tags)
                self.assertIn(("handler_name", "Commentary"), tags)
                self.assertEqual((split.clips[1]["timecode"], split.manifest["warnings"]), (timecode, []))
                cues = ffmpeg(f"-i {split.last} -map 0:s -f srt -").decode()
                self.assertRegex(cues, r"(?s)00,\d+ --> 00:00:00,\d+\n.*Across.*Late")
                late = int(cues.split("\n2\n00:00:00,")[1][:3])
                self.assertAlmostEqual(late, 800 - start, delta=70)  # sound that starts early moves ffmpeg's clock

    def test_hdr10_levels(self):
        ffmpeg(f"-i {film()} -frames:v 4 -pix_fmt yuv420p10le -color_trc smpte2084 -c:v libx265 -preset ultrafast -x265-params"
               " 'log-level=none:max-cll=987,321:master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)'"
               " hdr.mp4")
        self.enterContext(ignoring_leaks_of_x265())
        for options, entries in [((), "stream"), (("--encoder", "libx265", "--preset", "ultrafast"), "frame")]:
            split = Split("hdr.mp4", *options, cuts=[2], frames=4)
            told = json.dumps(probe(split.last, f"{entries}_side_data"))
            for fact in ('"max_content": 987', '"red_x": "34000/50000"', '"max_luminance": "10000000/10000"'):
                self.assertIn(fact, told)
            self.assertEqual(split.manifest["warnings"], [])

    # FFmpeg 7.1 writes a projection in two boxes, and leaks the first when it reads the clip back.
    @mock.patch.dict(os.environ, ASAN_OPTIONS="detect_leaks=0")
    def test_projection_and_dolby_vision_are_kept_or_named(self):
        def box(kind, *content):
            return struct.pack(">I", 8 + len(b"".join(content))) + kind + b"".join(content)

        sphere = box(b"sv3d", box(b"svhd", bytes(5)), box(b"proj", box(b"prhd", bytes(16)), box(b"equi", bytes(20))))
        extra = sphere + box(b"dvvC", bytes([1, 0, 9 << 1, 0x0D, 0x20]), bytes(19))
        data = bytearray(Path(film()).read_bytes())
        for kind in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
            at = data.rindex(kind) - 4
            data[at : at + 4] = struct.pack(">I", struct.unpack_from(">I", data, at)[0] + len(extra))
        at = data.rindex(b"avcC") - 4
        Path("round.mp4").write_bytes(data[:at] + extra + data[at:])
        for options, kept, named in [
            (("--copy",), ["Spherical", "DOVI"], []),
            ((), ["Spherical"], ["Dolby Vision"]),
            (("--container", "mkv"), ["Spherical"], ["Dolby Vision"]),
        ]:
            split = Split("round.mp4", *options)
            told = json.dumps(probe(split.last, "stream_side_data"))
            self.assertEqual([word for word in ("Spherical", "DOVI") if word in told], kept)
            self.assertEqual([word for word in ("360", "Dolby Vision") if word in split.said], named)


class Pictures(unittest.TestCase):
    def test_each_clip_has_the_shape_of_most_of_its_shot(self):
        video = joined("wide.h264", "-frames:v 8 -vf setsar=1", "-vf setsar=2")
        split = Split(video, cuts=[6], frames=14)
        self.assertEqual([probe(path, "stream")["streams"][0]["sample_aspect_ratio"] for path in split.paths], ["1:1", "2:1"])
        self.assertIn("002.mp4: 2 frames of another size or shape", split.said)

    def test_size_and_range_may_change_within_a_shot(self):
        video = joined("mixed.h264", "-frames:v 8", "-frames:v 2 -vf scale=32:64,setsar=1", "-frames:v 2 -pix_fmt yuvj420p")
        luma, _ = planes(Split(video, cuts=[], frames=12).last, 64, 96)
        np.testing.assert_allclose(luma[:, 32, 48], [57] * 12, atol=1)
        np.testing.assert_allclose(luma[9, 32, [4, 91]], 16, atol=1)

    def test_full_range_of_ten_bits_is_not_clipped(self):
        ramp = "nullsrc=s=256x16,format=yuv420p10le,geq=X*4:512:512,setparams=range=pc"  # or FFmpeg 7 would stretch it
        ffmpeg(f"-f lavfi -i {ramp} -frames:v 1 -color_range pc -c:v ffv1 ramp.mkv")
        luma, _ = planes(Split("ramp.mkv", "--pixel-format", "yuv420p", cuts=[], frames=1).last, 16, 256)
        np.testing.assert_allclose(luma[0, 8], 16 + np.arange(256) * 219 / 255, atol=2.5)

    def test_the_fields_colours_are_not_blended(self):
        ffmpeg("-f lavfi -i \"nullsrc=s=64x38,format=yuv422p,geq=128:'60+120*mod(Y,2)':128,setfield=tff\" -frames:v 2"
               " -c:v ffv1 -field_order tt fields.mkv")
        split = Split("fields.mkv", "--crf", 5, cuts=[], frames=2)
        np.testing.assert_allclose(planes(split.last, 36, 64)[1][0, 4:8, 16], [60, 180, 60, 180], atol=4)
        self.assertIn("cut to 64x36", split.said)

    def test_linear_light_is_not_dark(self):
        ffmpeg("-f lavfi -i color=0x2e2e2e:s=32x32,format=gbrp,format=gbrpf32le -frames:v 1 grey.exr")
        luma, _ = planes(Split("grey.exr", cuts=[], frames=1).last, 32, 32)
        self.assertAlmostEqual(luma[0, 16, 16], 16 + 118 * 219 / 255, delta=2)

    def test_older_encoders_take_a_transport_stream(self):
        video = numbered_video("film.ts", 30, f"{GROUPS} -flags +ildct", rate="25/2")
        for encoder in ("mpeg4", "mpeg2video", "mjpeg"):
            split = Split(video, "--encoder", encoder, "--container", "mov")
            self.assertEqual(numbers_in(split.last), [list(range(12, 30))])
            self.assertEqual([(s["codec_name"], float(s["duration"])) for s in split.streams("video")], [(encoder, 1.44)])

    def test_the_shortest_shots_do_not_depend_on_what_memory_held(self):
        video = numbered_video("ten.mp4", 10, FAST)
        self.enterContext(ignoring_leaks_of_x265())
        self.enterContext(mock.patch.dict(os.environ, MALLOC_PERTURB_="1", ASAN_OPTIONS="max_malloc_fill_size=1000000"))
        for encoder in ("libx264", "libx265"):
            split = Split(video, "--encoder", encoder, cuts=[1, 3, 6], frames=10)
            self.assertEqual(numbers_in(*split.paths), [[0], [1, 2], [3, 4, 5], [6, 7, 8, 9]])
            self.assertEqual([float(probe(path, "format")["format"]["duration"]) for path in split.paths], [0.04, 0.08, 0.12, 0.16])


class Copies(unittest.TestCase):
    def check(self, video, first, frames, cuts, *options):
        """`first` is the number that frame 0 shows."""
        split = Split(video, "--copy", *options, cuts=cuts, frames=frames)
        stated = [list(range(first + clip["start_frame"], first + clip["end_frame"])) for clip in split.clips]
        self.assertEqual(numbers_in(*split.paths), stated)
        self.assertEqual([clip["start_frame"] + clip["early_frames"] for clip in split.clips], [0, *cuts])
        return split

    def test_an_edit_list(self):
        ffmpeg(f"-ss 0.16 -i {film()} -c copy trimmed.mp4")
        self.assertEqual(self.check("trimmed.mp4", 4, 26, [3, 12]).clips[0]["early_frames"], 0)
        self.assertIn("edit list hides", self.check("trimmed.mp4", 4, 26, [3, 12], "--container", "mkv").said)

    def test_keyframes_that_are_no_clean_starts(self):
        self.check(numbered_video("refresh.ts", 40, f"{FAST} -x264-params intra-refresh=1:keyint=8"), 0, 40, [9, 17, 30])

    def test_a_segment_that_starts_within_a_group(self):
        whole = numbered_video("open.ts", 40, f"{GROUPS} -x264-params open-gop=1")
        ffmpeg(f"-i {whole} -c copy -copyinkf -bsf:v noise=drop=lt(n\\\\,3) segment.ts")
        self.check("segment.ts", 10, 30, [8, 19])

    def test_frames_of_two_packets(self):
        ffmpeg("-f h264 -i - -c copy -bsf:v setts=ts=N*1800:duration=1800 fields.m2ts", field_pictures(30))
        self.assertEqual(len(probe("fields.m2ts", "packet=pts")["packets"]), 60)
        self.assertEqual([clip["early_frames"] for clip in self.check("fields.m2ts", 0, 30, [7, 23]).clips], [0, 7, 3])

    def test_a_few_frames_of_hevc_with_negative_offsets(self):
        flags = "-c:v libx265 -preset ultrafast -pix_fmt yuv420p -x265-params log-level=none -tag:v hvc1"
        for frames in (2, 5):
            self.check(numbered_video(f"{frames}.mov", frames, f"{flags} -movflags negative_cts_offsets"), 0, frames, [1])

    def test_sound_and_pictures_go_on_past_damage(self):
        ffmpeg(f"-i {film()} {tones(1)} -c:v mpeg2video -g 5 -c:a mp2 whole.ts")
        data = bytearray(Path("whole.ts").read_bytes())
        at = len(data) // 188 // 4 * 188
        Path("hurt.ts").write_bytes(data[:at] + bytes(188 * 1200) + data[at:])
        for options in ((), ("--copy",)):
            split = Split("hurt.ts", *options, cuts=[15])
            self.assertEqual((pitches(split), numbers_in(split.last)), ([[1000]], [list(range(15, 30))]))


if __name__ == "__main__":
    unittest.main()
