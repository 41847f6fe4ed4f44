"""The keywords of each call. scripts/write-python-keywords writes this file from the table in job/options/table.c."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, TypedDict

from ._types import AnyPath


class DetectOptions(TypedDict, total=False):
    profile: Literal["default", "paper"] | None
    model: AnyPath | None
    edges: Literal["canny", "sobel", "gabor", "hybrid"] | None
    sensitivity: float | None
    min_shot: float | str | None
    min_shot_frames: int | None
    min_shot_seconds: float | str | None
    crop: Sequence[int] | str | None
    fast: bool | None
    start_frame: int | None
    end_frame: int | None
    start: float | str | None
    end: float | str | None
    duration: float | str | None
    stream: int | None
    sequence: bool | None
    frame_rate: float | Fraction | str | None
    decoder: Literal["auto", "nvdec", "cpu"] | None
    backend: Literal["auto", "cuda", "omp"] | None
    threads: int | None
    device: int | None
    describe: str | Iterable[str] | None
    describe_method: Literal["default", "paper"] | None
    motion_sensitivity: float | None
    cascade: AnyPath | None
    subtitle_encoding: str | None
    ocr_language: str | None
    leave_out: str | Iterable[str] | None
    scores: bool | None
    early_stills: bool | None
    keep_size: int | tuple[int, int] | str | None
    keep_fps: float | Fraction | str | None


class SaveOptions(TypedDict, total=False):
    stream: int | None
    sequence: bool | None
    frame_rate: float | Fraction | str | None
    decoder: Literal["auto", "nvdec", "cpu"] | None
    backend: Literal["auto", "cuda", "omp"] | None
    threads: int | None
    device: int | None
    timecode: str | None
    reel: str | None
    cuts_only: bool | None
    url: str | None
    date: str | None
    rights: str | None
    leave_out: str | Iterable[str] | None
    select: int | str | Iterable[int | str] | None
    by: Literal["auto", "shot", "scene"] | None
    min_seconds: float | str | None
    max_seconds: float | str | None
    margin_frames: int | None
    max_doubt: float | None
    max_risk: float | None
    max_blur: float | None
    min_movement: float | None
    max_overlay: float | None
    min_length: float | str | None
    max_length: float | str | None
    title: str | None
    force: bool | None


class ClipsOptions(TypedDict, total=False):
    stream: int | None
    sequence: bool | None
    frame_rate: float | Fraction | str | None
    decoder: Literal["auto", "nvdec", "cpu"] | None
    backend: Literal["auto", "cuda", "omp"] | None
    threads: int | None
    device: int | None
    leave_out: str | Iterable[str] | None
    select: int | str | Iterable[int | str] | None
    max_doubt: float | None
    max_risk: float | None
    max_blur: float | None
    min_movement: float | None
    max_overlay: float | None
    min_length: float | str | None
    max_length: float | str | None


class StillsOptions(TypedDict, total=False):
    stream: int | None
    sequence: bool | None
    frame_rate: float | Fraction | str | None
    decoder: Literal["auto", "nvdec", "cpu"] | None
    backend: Literal["auto", "cuda", "omp"] | None
    threads: int | None
    device: int | None
    leave_out: str | Iterable[str] | None
    select: int | str | Iterable[int | str] | None
    stills: int | None
    still_at: Literal["best", "first"] | None
    size: int | tuple[int, int] | str | None
    image_format: Literal["jpg", "png", "webp"] | None
    denoise: int | None


class FramesOptions(TypedDict, total=False):
    stream: int | None
    sequence: bool | None
    frame_rate: float | Fraction | str | None
    decoder: Literal["auto", "nvdec", "cpu"] | None
    backend: Literal["auto", "cuda", "omp"] | None
    threads: int | None
    device: int | None
    leave_out: str | Iterable[str] | None
    size: int | tuple[int, int] | str | None
    aspect: float | Fraction | tuple[int, int] | str | None
    crop_to_content: bool | None


class StoryboardOptions(TypedDict, total=False):
    profile: Literal["default", "paper"] | None
    model: AnyPath | None
    edges: Literal["canny", "sobel", "gabor", "hybrid"] | None
    sensitivity: float | None
    min_shot: float | str | None
    min_shot_frames: int | None
    min_shot_seconds: float | str | None
    crop: Sequence[int] | str | None
    fast: bool | None
    start_frame: int | None
    end_frame: int | None
    start: float | str | None
    end: float | str | None
    duration: float | str | None
    stream: int | None
    sequence: bool | None
    frame_rate: float | Fraction | str | None
    decoder: Literal["auto", "nvdec", "cpu"] | None
    backend: Literal["auto", "cuda", "omp"] | None
    threads: int | None
    device: int | None
    describe: str | Iterable[str] | None
    describe_method: Literal["default", "paper"] | None
    motion_sensitivity: float | None
    cascade: AnyPath | None
    subtitle_encoding: str | None
    ocr_language: str | None
    leave_out: str | Iterable[str] | None
    select: int | str | Iterable[int | str] | None
    stills: int | None
    still_at: Literal["best", "first"] | None
    size: int | tuple[int, int] | str | None
    image_format: Literal["jpg", "png", "webp"] | None
    denoise: int | None
    title: str | None
    proxy: bool | None
    force: bool | None
    scores: bool | None
    early_stills: bool | None
    keep_size: int | tuple[int, int] | str | None
    keep_fps: float | Fraction | str | None


class SplitOptions(TypedDict, total=False):
    profile: Literal["default", "paper"] | None
    model: AnyPath | None
    edges: Literal["canny", "sobel", "gabor", "hybrid"] | None
    sensitivity: float | None
    min_shot: float | str | None
    min_shot_frames: int | None
    min_shot_seconds: float | str | None
    crop: Sequence[int] | str | None
    fast: bool | None
    start_frame: int | None
    end_frame: int | None
    start: float | str | None
    end: float | str | None
    duration: float | str | None
    stream: int | None
    sequence: bool | None
    frame_rate: float | Fraction | str | None
    decoder: Literal["auto", "nvdec", "cpu"] | None
    backend: Literal["auto", "cuda", "omp"] | None
    threads: int | None
    device: int | None
    describe: str | Iterable[str] | None
    describe_method: Literal["default", "paper"] | None
    motion_sensitivity: float | None
    cascade: AnyPath | None
    subtitle_encoding: str | None
    ocr_language: str | None
    leave_out: str | Iterable[str] | None
    select: int | str | Iterable[int | str] | None
    by: Literal["auto", "shot", "scene"] | None
    min_seconds: float | str | None
    max_seconds: float | str | None
    margin_frames: int | None
    max_doubt: float | None
    max_risk: float | None
    max_blur: float | None
    min_movement: float | None
    max_overlay: float | None
    min_length: float | str | None
    max_length: float | str | None
    size: int | tuple[int, int] | str | None
    name: str | None
    container: Literal["mp4", "mov", "mkv"] | None
    copy: bool | None
    encoder: str | None
    preset: str | None
    crf: int | None
    pixel_format: str | None
    aspect: float | Fraction | tuple[int, int] | str | None
    crop_to_content: bool | None
    fps: float | Fraction | str | None
    frames: int | None
    max_shard_size: float | None
    no_audio: bool | None
    keep_location: bool | None
    trim_transitions: bool | None
    clean: bool | None
    dry_run: bool | None
    force: bool | None
    scores: bool | None
    early_stills: bool | None
    keep_size: int | tuple[int, int] | str | None
    keep_fps: float | Fraction | str | None
