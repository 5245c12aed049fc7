"""Times `ogre_script.compile` of a folder: `python tools/benchmark.py FOLDER`.

`cargo bench --bench throughput -- disk FOLDER` times the library on the same job.
"""

import sys
import timeit

import ogre_script


def main(folder: str) -> None:
    fastest = min(timeit.repeat(lambda: ogre_script.compile(folder), number=1, repeat=200))
    print(f"{fastest * 1000:.3f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
