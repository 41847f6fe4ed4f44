"""shotseg as a detector for PySceneDetect 0.7.

>>> scenedetect.detect("film.mp4", shotseg.pyscenedetect.Detector())
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scenedetect import SceneDetector

from ._options import Call, check_keywords
from ._stream import Stream

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import DetectOptions


class Detector(SceneDetector):  # type: ignore[misc, unused-ignore]
    """Takes the keywords of `shotseg.detect`. A gradual transition is a cut at the place where its shots meet."""

    def __init__(self, **options: Unpack[DetectOptions]) -> None:
        super().__init__()
        check_keywords(options, Call.DETECT)
        self._options: dict[str, Any] = dict(options)
        self._stream: Stream | None = None
        self._timecodes: list[Any] = []
        self._reported: set[int] = set()

    @property
    def event_buffer_length(self) -> int:
        """PySceneDetect keeps so many frames for its callback. It is more than a cut takes to become certain."""
        return 300

    def process_frame(self, timecode: Any, frame_img: Any) -> list[Any]:
        self._stream = self._stream or Stream(bgr=True, **{"frame_rate": timecode.frame_rate, **self._options})
        self._timecodes.append(timecode)
        certain = self._stream.push(frame_img, timecode.seconds)
        # The shots of a fade meet within its blank, which only the result tells.
        cuts = [(each.start_frame + each.end_frame) // 2 for each in certain if each.type != "fade"]
        self._reported.update(cuts)
        return [self._timecodes[frame] for frame in cuts]

    def post_process(self, timecode: Any) -> list[Any]:
        if not self._stream:
            return []
        starts = [shot.start_frame for shot in self._stream.finish()[1:]]
        cuts = [self._timecodes[frame] for frame in starts if frame not in self._reported]
        self._stream, self._timecodes, self._reported = None, [], set()
        return cuts
