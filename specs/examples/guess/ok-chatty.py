# Correct: the clue is part of the next prompt, and says it both ways.
from random import randrange

treasure = randrange(50) + 1
holes = [int(input("Where will you dig, matey (1-50)? "))]
while holes[-1] != treasure:
    clue = "too low, dig higher" if holes[-1] < treasure else "too high, dig lower"
    holes.append(int(input(f"Arr, {holes[-1]} be {clue}: ")))
print("Gold! And only", len(holes), "holes in me island.")
