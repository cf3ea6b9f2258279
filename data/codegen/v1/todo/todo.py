import json
import os
import sys

items = json.load(open("todo.json")) if os.path.exists("todo.json") else []
if sys.argv[1] == "add":
    items.append(" ".join(sys.argv[2:]))
    with open("todo.json", "w") as f:
        json.dump(items, f)
else:
    for i, item in enumerate(items):
        print(f"{i + 1}. {item}")
