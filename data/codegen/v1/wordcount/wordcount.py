import re
import sys

counts = {}
for word in re.findall(r"[a-z']+", sys.stdin.read().lower()):
    counts[word] = counts.get(word, 0) + 1
for word in sorted(counts, key=lambda w: (-counts[w], w))[: int(sys.argv[1])]:
    print(word, counts[word])
