import sys

table = [
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
    (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
]
n = int(sys.argv[1])
if n < 1 or n > 3999:
    sys.exit("out of range")
out = ""
for value, numeral in table:
    while n >= value:
        out += numeral
        n -= value
print(out)
