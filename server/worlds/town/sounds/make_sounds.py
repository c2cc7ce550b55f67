#!/usr/bin/env python3
"""Generates the town's sounds. A composer can simply replace the files."""

import math
import struct
import wave
from pathlib import Path

SAMPLE_RATE = 11025

# Each value holds the note frequencies in hertz, the duration of a note in seconds, and the
# amplitude.
SOUNDS: dict[str, tuple[list[float], float, int]] = {
    "chime": ([660, 990], 0.16, 8000),
    "gate": ([196, 262, 330, 392, 523], 0.16, 8000),
    "clink": ([2093], 0.09, 1500),
    "puff": ([110, 98, 82], 0.08, 8000),
    "interface/move": ([587], 0.03, 3000),
    "interface/choose": ([784], 0.05, 3500),
    "interface/gain": ([988, 1319], 0.07, 5000),
    "interface/banner": ([523, 659, 784, 1047], 0.11, 6000),
    "interface/hurt": ([196, 147], 0.06, 8000),
}


def synthesize_note(hertz: float, seconds: float, amplitude: int) -> bytes:
    sample_count = int(SAMPLE_RATE * seconds)
    samples = (math.sin(math.tau * hertz * index / SAMPLE_RATE) * (1 - index / sample_count)
               for index in range(sample_count))
    return b"".join(struct.pack("<h", int(amplitude * sample)) for sample in samples)


def main() -> None:
    for name, (notes, seconds, amplitude) in SOUNDS.items():
        path = Path(__file__).parent / f"{name}.wav"
        path.parent.mkdir(exist_ok=True)
        with wave.open(str(path), "wb") as file:
            file.setnchannels(1)
            file.setsampwidth(2)
            file.setframerate(SAMPLE_RATE)
            file.writeframes(b"".join(
                synthesize_note(hertz, seconds, amplitude) for hertz in notes))


if __name__ == "__main__":
    main()
