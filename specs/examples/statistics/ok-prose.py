# Correct: it takes the values on one line, and answers in sentences with every decimal.
from statistics import fmean, median, pstdev

n = int(input("Size of the sample? "))
data = [float(word) for word in input("Type them all on one line: ").split()]
print(f"The median of your {n} values is {median(data)}.")
print(f"Their average is {fmean(data)}, with a standard deviation of {pstdev(data)}.")
