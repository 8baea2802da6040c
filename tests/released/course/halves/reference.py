n = int(open("halves.in").read())
open("halves.out", "w").write(f"{n // 2} {n - n // 2}\n")
