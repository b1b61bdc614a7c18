# Correct: a table with the smallest coin first, then a total and a goodbye.
text = input("cents> ")
while not text.isdigit() or int(text) not in range(1, 500):
    text = input(f"'{text}' won't do\ncents> ")

left = int(text)
counts = []
for worth in (25, 10, 5, 1):
    counts.insert(0, left // worth)
    left %= worth

print("COIN      | COUNT")
print("----------+------")
for name, count in zip(("PENNY", "NICKEL", "DIME", "QUARTER"), counts):
    print(f"{name:10}|{count:6}")
print(sum(counts), "coins in all. Bye!")
