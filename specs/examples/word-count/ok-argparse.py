# Correct: argparse, and a file in capitals with commas, a heading and ties in alphabetical order.
import argparse
import os
import sys

parser = argparse.ArgumentParser()
parser.add_argument("source")
parser.add_argument("target")
options = parser.parse_args()
if not os.path.exists(options.source):
    sys.exit("Sorry, there is no such file.")

with open(options.source) as source:
    words = source.read().upper().split()
with open(options.target, "w") as target:
    print("WORD,COUNT", file=target)
    for word in sorted(set(words), key=lambda word: (-words.count(word), word)):
        print(word, words.count(word), sep=",", file=target)
print(f"I read {len(words)} words and wrote {options.target}.")
