import re
import sys
import unicodedata

text = unicodedata.normalize("NFKD", sys.argv[1]).encode("ascii", "ignore").decode()
print(re.sub("[^a-z0-9]+", "-", text.lower()).strip("-"))
