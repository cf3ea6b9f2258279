import sys

totals = {}
for line in open(sys.argv[1]).readlines()[1:]:
    name, amount = line.strip().split(",")
    totals[name] = totals.get(name, 0) + float(amount)
for name in sorted(totals):
    print("%s: %.2f" % (name, totals[name]))
