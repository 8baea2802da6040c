import sys

if len(sys.argv) != 2:
    print("Usage: caesar KEY")
    sys.exit(1)
key = int(sys.argv[1])
print("".join(chr((ord(letter) - 97 + key) % 26 + 97) if letter.islower() else letter for letter in input()))
