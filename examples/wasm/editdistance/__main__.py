"""Prints the edit distance between two words, and which module worked it out."""

import sys

from . import distance

if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: subpy -m editdistance WORD WORD")
    print(distance(*sys.argv[1:]), "by", distance.__module__)
