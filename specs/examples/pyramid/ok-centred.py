# Correct: spaces after the stars as well, text round the picture, and it asks again.
while (n := int(input("How tall, pharaoh? "))) not in range(1, 21):
    print("My builders refuse.")
print(f"\n*** A pyramid of {n} ***\n")
for stars in range(1, 2 * n, 2):
    print(("*" * stars).center(2 * n - 1))
print("\nMay it stand for ever.")
